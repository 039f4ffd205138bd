// Writes all that the daemon serves, but for the character, into a folder: node pages.js FOLDER
import { copyFileSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';

const outdir = process.argv[2];
const LIBS = 'node_modules/three/examples/jsm/libs';
const DECODERS = [
  `${LIBS}/draco/gltf/draco_decoder.wasm`,
  `${LIBS}/draco/gltf/draco_wasm_wrapper.js`,
  `${LIBS}/basis/basis_transcoder.wasm`,
  `${LIBS}/basis/basis_transcoder.js`,
];

/** @param {RegExp} pattern */
const examples = (pattern) =>
  readdirSync('examples').filter((name) => pattern.test(name)).map((name) => join('examples', name));
/** @param {string} file */
const read = (file) => readFileSync(file, 'utf8');

await build({
  entryPoints: { bmld: 'web/src/index.ts' },
  outdir,
  bundle: true,
  format: 'esm',
  target: 'es2022',
  banner: { js: "/*! bmld's client library. MIT licence. */" },
});

// Split, so that the viewer and users' pages share one copy of three.js.
const { metafile } = await build({
  entryPoints: [
    { in: 'web/viewer/main.ts', out: 'viewer' },
    { in: 'web/viewer/styles/viewer.css', out: 'viewer' },
    { in: 'three', out: 'three' },
    { in: 'web/tools/three-addons.ts', out: 'three-addons' },
    { in: '@pixiv/three-vrm', out: 'three-vrm' },
  ],
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  format: 'esm',
  target: 'es2022',
  banner: { js: '/*! Licences: see licences.txt beside this file. */' },
  define: {
    EXAMPLE_FILES: JSON.stringify(examples(/\.jsonl?$/).map((file) => [basename(file), read(file)])),
  },
});

for (const file of ['web/viewer/index.html', 'web/viewer/icon.svg', ...examples(/\.html$/), ...DECODERS]) {
  copyFileSync(file, join(outdir, basename(file)));
}

// The worker that KTX2Loader would put in a blob; see web/scene/loader.ts.
const { BasisWorker, ...tables } = /** @type {Record<string, unknown>} */ ({ ...KTX2Loader });
const constants = Object.entries(tables).map(([name, table]) => `const _${name} = ${JSON.stringify(table)};`);
const worker = [...constants, read(`${LIBS}/basis/basis_transcoder.js`), `(${BasisWorker})();`];
writeFileSync(join(outdir, 'basis_worker.js'), worker.join('\n'));

/** @param {string} name */
function licenceOf(name) {
  const folder = join('node_modules', name);
  const file = readdirSync(folder).find((each) => /^LICENSE/.test(each));
  if (!file) throw new Error(`${name} is bundled, but has no licence file`);
  return [name, join(folder, file)];
}

const packages = Object.keys(metafile.inputs).flatMap(
  (file) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? [],
);
const licences = [
  ...[...new Set(packages)].sort().map(licenceOf),
  ['The decoders in three.js', 'web/tools/decoder-licences.txt'],
  ['bmld', 'LICENSE'],
];
const notices = licences.map(([name, file]) => `==== ${name} ====\n\n${read(file)}`);
writeFileSync(join(outdir, 'licences.txt'), notices.join('\n'));

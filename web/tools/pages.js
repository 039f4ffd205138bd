// Writes all that the daemon serves, but for the character, into a folder: node pages.js FOLDER
import { copyFileSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

const outdir = process.argv[2];
const DRACO = 'node_modules/three/examples/jsm/libs/draco/gltf';
const LICENCES = {
  'three.js': 'node_modules/three/LICENSE',
  'three-vrm': 'node_modules/@pixiv/three-vrm/LICENSE',
  'meshoptimizer and Draco': 'web/tools/decoder-licences.txt',
  bmld: 'LICENSE',
};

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
await build({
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
  format: 'esm',
  target: 'es2022',
  banner: { js: '/*! Licences: see licences.txt beside this file. */' },
  define: {
    EXAMPLE_FILES: JSON.stringify(examples(/\.jsonl?$/).map((file) => [basename(file), read(file)])),
  },
});

const decoder = [`${DRACO}/draco_decoder.wasm`, `${DRACO}/draco_wasm_wrapper.js`];
for (const file of ['web/viewer/index.html', 'web/viewer/icon.svg', ...examples(/\.html$/), ...decoder]) {
  copyFileSync(file, join(outdir, basename(file)));
}
const notices = Object.entries(LICENCES).map(([name, file]) => `==== ${name} ====\n\n${read(file)}`);
writeFileSync(join(outdir, 'licences.txt'), notices.join('\n'));

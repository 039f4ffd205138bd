// What `meson install` gives. It tests the installation under the prefix $INSTALLED, or else installs
// this build into a temporary folder, which is not the prefix that it was configured for.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { buildOption, inBuild, inProject, patient, sanitizerFlags, watch } from '../support.js';

const work = mkdtempSync(join(tmpdir(), 'bmld-'));
after(() => rmSync(work, { recursive: true }));

const output = (command, args, env) =>
  execFileSync(command, args, { encoding: 'utf8', cwd: work, env: { ...process.env, ...env }, ...patient });
const read = (path) => readFileSync(path, 'utf8');

function installBuild() {
  output('meson', ['install', '-C', inBuild(''), '--no-rebuild', '--destdir', work]);
  return { root: work, prefix: buildOption('prefix'), flags: sanitizerFlags() };
}

const { root = '', prefix, flags = [] } = process.env.INSTALLED ? { prefix: process.env.INSTALLED } : installBuild();
const installed = (path) => join(root, prefix, path);
const libraries = dirname(output('find', [installed(''), '-name', 'libbml.so']).trim());

test('the installed daemon serves the viewer and the built-in character', patient, async (context) => {
  const child = spawn(installed('bin/bmld'), ['serve', '--port', '0'], { cwd: work });
  context.after(() => child.kill());
  const [, address] = await watch(child.stdout).until(/ws:\/\/(\S+:\d+)\s/);
  const get = async (path) => (await fetch(`http://${address}/${path}`)).text();
  assert.equal(await get(''), read(inProject('web/viewer/index.html')));
  assert.equal(await get('viewer.js'), read(installed('share/bmld/web/viewer.js')));
  assert.equal((await get('character.glb')).slice(0, 4), 'glTF');
});

test('a program builds by pkg-config, and runs', () => {
  const search = { PKG_CONFIG_LIBDIR: join(libraries, 'pkgconfig'), PKG_CONFIG_SYSROOT_DIR: root };
  const found = output('pkg-config', ['--cflags', '--libs', 'libbml'], search).trim().split(' ');
  output('cc', [inProject('examples/embed.c'), ...found, ...flags, '-lm', '-o', 'embed']);
  const printed = output('./embed', [inProject('examples/signs/HELLO.sigml')], { LD_LIBRARY_PATH: libraries });
  assert.match(printed, /:start\n[^]* {30}\|\n[^]*:HELLO\n[^]*:end\n/);
});

test("the library exports its headers' functions, and nothing else", () => {
  const headers = readdirSync(installed('include')).map((name) => read(installed(`include/${name}`)));
  const declared = new Set(headers.join('').match(/\bbml_\w+(?=\()/g));
  const exported = output('nm', ['-D', '--defined-only', '-j', join(libraries, 'libbml.so')]);
  assert.deepEqual(new Set(exported.trim().split('\n')), declared);
});

test('the schemas, faces, man page and configurations are installed', () => {
  const listing = (folder) => readdirSync(folder).filter((name) => name !== 'meson.build');
  for (const folder of ['schemas', 'faces']) {
    assert.deepEqual(readdirSync(installed(`share/bmld/${folder}`)), listing(inProject(folder)));
  }
  assert.equal(read(installed('share/bmld/nginx.conf')), read(inProject('deploy/nginx.conf')));
  assert.equal(read(installed('share/man/man1/bmld.1')), read(inProject('deploy/bmld.1')));
  assert.ok(read(installed('lib/systemd/system/bmld.service')).includes(`\nExecStart=${prefix}/bin/bmld serve`));
});

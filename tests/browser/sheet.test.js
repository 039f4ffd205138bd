import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { packedAvatar } from './packed-avatar.js';
import { avatarPath, inProject, patient } from './support.js';

function sheet(context, ...args) {
  const cwd = mkdtempSync(join(tmpdir(), 'bmld-sheet-'));
  context.after(() => rmSync(cwd, { recursive: true }));
  const result = spawnSync(inProject('scripts/sheet'), ['--size', '96', ...args], { cwd, encoding: 'utf8' });
  const names = result.stdout.split('\n').filter(Boolean);
  return { ...result, names, pictures: names.map((name) => readFileSync(join(cwd, name))) };
}

// A cell with nothing in it takes a few hundred bytes.
function assertDrawn(picture, cells) {
  assert.ok(picture.length > 4000 * cells, `only ${picture.length} bytes`);
}

test('sheets are drawn for each subject, film and view, and split into pages', patient, (context) => {
  const layout = ['--columns', '2', '--rows', '2', '--frames', '4', '--view', 'side'];
  const { names, pictures, stderr } = sheet(context, ...layout, 'emotions', inProject('examples/hello.json'));
  const expected = ['emotions-side-1', 'emotions-side-2', 'hello-side'];
  assert.deepEqual(names, expected.map((name) => `sheets/builtin-${name}.png`), stderr);
  for (const picture of pictures) assertDrawn(picture, 4);
});

test('a sheet is drawn of any avatar', patient, (context) => {
  const flags = ['--avatar', avatarPath('turned.vrm'), '--only', 'CHIN,CHEST'];
  const { names, pictures, stderr } = sheet(context, ...flags, 'locations');
  assert.deepEqual(names, ['sheets/turned-locations-front.png'], stderr);
  assertDrawn(pictures[0], 2);
});

test('a sheet is drawn of a compressed avatar', patient, (context) => {
  const { pictures, stderr } = sheet(context, '--avatar', packedAvatar(), '--only', 'CHIN', 'locations');
  assert.equal(pictures.length, 1, stderr);
  assertDrawn(pictures[0], 1);
});

test('a bad option or a missing file is named', patient, (context) => {
  for (const args of [['--view', 'top'], ['missing.json']]) {
    const { status, stderr } = sheet(context, ...args);
    assert.equal(status, 1);
    assert.ok(stderr.includes(args.at(-1)), stderr);
  }
});

// Where render's files go: folders, links and pipes, and what a failure or a signal leaves behind.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync, copyFileSync, lstatSync, mkdirSync, openSync, readFileSync, readdirSync, statSync, symlinkSync, writeFileSync,
} from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { inProject, patient, program, run, scratch } from '../support.js';

const BLINK = '[{"type":"blink"}]';
const lines = run(['render', '-'], BLINK).stdout;
const read = (/** @type {string} */ path) => readFileSync(path, 'utf8');
const beside = (/** @type {string} */ path) => readdirSync(dirname(path)).sort();

/** A file that holds "old", alone in its folder. @param {import('node:test').TestContext} t @param {string} name */
function oldFile(t, name, mode = 0o644) {
  const path = scratch(t, name);
  writeFileSync(path, 'old', { mode });
  return path;
}

test('the extension picks the format, in any case, unless --format does; any other is JSON Lines', (t) => {
  for (const [name, flags, start] of [
    ['a.BVH', [], 'HIERARCHY'], ['a.csv.txt', [], lines], ['csv', [], lines], ['a.bvh', ['--format', 'csv'], 'Timecode,'],
  ]) {
    const path = scratch(t, name);
    assert.equal(run(['render', ...flags, '-o', path, '-'], BLINK).status, 0);
    assert.ok(read(path).startsWith(start), name);
  }
  assert.match(run(['render', '--format', 'fbx', '-']).stderr, /--format takes jsonl, glb, vrma, bvh, csv or wav/);
});

test('an output replaces neither the script nor the other output, and an unknown extension gets a warning', (t) => {
  const script = oldFile(t, 'a.json');
  const fresh = scratch(t, 'b.bvh');
  for (const flags of [['-o', script], ['--wav', `${dirname(script)}/./a.json`], ['-o', fresh, '--wav', fresh]]) {
    const { status, stderr } = run(['render', ...flags, script]);
    assert.deepEqual([status, read(script), beside(fresh)], [2, 'old', []]);
    assert.match(stderr, /replace the script|the same file/);
  }
  assert.match(run(['render', '-o', scratch(t, 'a.fbx'), '-'], BLINK).stderr, /\.fbx is not exported/);
});

test('-o x.wav writes what --wav does', (t) => {
  const [first, second] = [scratch(t, 'a.wav'), scratch(t, 'b.wav')];
  const pcm = Buffer.from(Int16Array.from({ length: 4000 }, (_, i) => 9000 * Math.sin(i / 7)).buffer);
  const speech = JSON.stringify([{ type: 'speech', audio: pcm.toString('base64'), sampleRate: 16000 }]);
  const { status, stdout } = run(['render', '-o', first, '-'], speech);
  assert.deepEqual([status, stdout, run(['render', '--wav', second, '-'], speech).status], [0, '', 0]);
  assert.ok(readFileSync(first).equals(readFileSync(second)) && readFileSync(first).includes(pcm.subarray(2000, 6000)));
});

test('warnings are printed, since an export has no replies', (t) => {
  const { status, stderr } = run(['render', '-o', scratch(t, 'a.csv'), '-'], '[{"type":"blink","colour":1}]');
  assert.equal(status, 0);
  assert.match(stderr, /^standard input:1: warning: \/0\/colour: unknown key[^\n]*\n$/);
});

test('a failure names its cause, and leaves the old file and nothing else', (t) => {
  const avatar = ['--avatar', `other=${join(dirname(program), 'web/character.glb')}`];
  for (const [name, flags, script, cause] of [
    ['a.glb', [], `${BLINK}\n{"type":"dance"}`, /standard input:2: error/],
    ['a.wav', [], '{', /standard input:1: error/],
    ['a.vrma', [], '[{"type":"speech","stream":true,"silent":true,"id":"s"},{"type":"blink","start":"s:never","required":true}]\n{"type":"chunk","last":true}',
      /^standard input: block .*: error: \/1\/start: /],
    ['a.csv', ['--duration', '3601'], BLINK, /past the limit of 216000 frames/],
    ['a.csv', ['--fps', '1', '--from', '0.2', '--duration', '0.2'], BLINK, /no frame/],
    ['a.bvh', avatar, '{"type":"avatar","name":"builtin","at":1}', /changes its avatar/],
    ['a.jsonl', ['--wav', '/dev/full'], BLINK, /cannot write \/dev\/full: No space left/],
  ]) {
    const path = oldFile(t, name);
    const { status, stderr } = run(['render', ...flags, '-o', path, '-'], script);
    assert.deepEqual([status, read(path), beside(path)], [1, 'old', [name]], stderr);
    assert.match(stderr, cause);
  }
});

test('a disk that fills up leaves the old file', (t) => {
  for (const name of ['a.jsonl', 'a.vrma']) {
    const path = oldFile(t, name);
    const { status, stderr } = spawnSync('prlimit', ['--fsize=5000', program, 'render', '-o', path, '-'], { input: BLINK, encoding: 'utf8' });
    assert.deepEqual([status, read(path), beside(path)], [1, 'old', [name]]);
    assert.match(stderr, /cannot write .*: File too large/);
  }
});

test("without the pages, a .glb of the built-in character says what is missing", (t) => {
  const alone = scratch(t, 'bmld');
  copyFileSync(program, alone);
  const { status, stderr } = spawnSync(alone, ['render', '-o', `${alone}.glb`, '-'], { input: BLINK, encoding: 'utf8' });
  assert.deepEqual([status, beside(alone)], [1, ['bmld']]);
  assert.match(stderr, /character\.glb, is missing/);
});

test('a signal leaves the old file, and no part of a new one', patient, async (t) => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    const path = oldFile(t, 'a.jsonl');
    const child = spawn(program, ['render', '--duration', '999999', '-o', path, '--wav', `${path}.wav`, inProject('examples/bow.json')]);
    t.after(() => child.kill());
    while (beside(path).length < 3) await sleep(2);
    child.kill(signal);
    assert.deepEqual([await once(child, 'close'), read(path), beside(path)], [[null, signal], 'old', ['a.jsonl']]);
  }
});

test('a link stays a link, even to no file, and a file keeps its mode', (t) => {
  const path = oldFile(t, 'private.jsonl', 0o600);
  const inFolder = (name) => join(dirname(path), name);
  for (const [link, target] of [['near', 'private.jsonl'], ['far', inFolder('near')], ['dangling', 'new'], ['loop', 'loop']]) {
    symlinkSync(target, inFolder(link));
  }
  for (const link of ['far', 'dangling']) {
    run(['render', '-o', inFolder(link), '-'], BLINK);
    assert.ok(lstatSync(inFolder(link)).isSymbolicLink() && read(inFolder(link)) === lines, link);
  }
  assert.deepEqual([path, inFolder('new')].map((file) => statSync(file).mode & 0o777), [0o600, 0o666 & ~process.umask()]);
  assert.match(run(['render', '-o', inFolder('loop'), '-'], BLINK).stderr, /Too many levels of symbolic links/);
});

test('a pipe is written to, and so is /dev/stdout when that is a file', patient, async (t) => {
  const pipe = scratch(t, 'pipe.bvh');
  execFileSync('mkfifo', [pipe]);
  spawn(program, ['render', '-o', pipe, '-']).stdin.end(BLINK);
  assert.equal(await readFile(pipe, 'utf8'), run(['render', '--format', 'bvh', '-'], BLINK).stdout);
  assert.ok(statSync(pipe).isFIFO());

  const descriptor = openSync(scratch(t, 'redirected'), 'w+');
  spawnSync(program, ['render', '-o', '/dev/stdout', '-'], { input: BLINK, stdio: ['pipe', descriptor] });
  assert.ok(readFileSync(descriptor, 'utf8') === lines);
  closeSync(descriptor);
});

test('a folder is rendered file by file, with progress, and a bad file stops no other', (t) => {
  const scripts = scratch(t, 'scripts');
  const out = join(dirname(scripts), 'out');
  mkdirSync(join(scripts, 'inner.json'), { recursive: true });
  for (const [name, text] of Object.entries({
    'a.json': BLINK, 'a.jsonl': '[]', 'bad\n.json': '{', 'café.JSON': BLINK, 'notes.txt': 'no', '._a.json': '\0',
  })) writeFileSync(join(scripts, name), text);

  const { status, stdout, stderr } = run(['render', '--format', 'csv', '-o', out, scripts]);
  assert.deepEqual([status, stdout, readdirSync(out).sort()], [1, '', ['a.json.csv', 'a.jsonl.csv', 'café.csv']]);
  assert.deepEqual(stderr.replace(/.*(bad.*: error).*/, '$1').split('\n'), [
    '[1/4] a.json', '[2/4] a.jsonl', '[3/4] bad\\u000a.json', 'bad\\u000a.json:1: error', '[4/4] café.JSON',
    'Rendered 3 of 4; failed: bad\\u000a.json', '',
  ]);
  assert.equal(read(join(out, 'café.csv')), run(['render', '--format', 'csv', '-'], BLINK).stdout);
  run(['render', '-o', out, scripts]);
  assert.ok(read(join(out, 'café.jsonl')) === lines && !readdirSync(out).some((name) => name.startsWith('bad')));

  for (const [args, wanted, cause] of [
    [[scripts], 2, /a folder needs -o/],
    [['-o', out, '--wav', `${out}.wav`, scripts], 2, /--format wav/],
    [['-o', `${scripts}/.`, scripts], 1, /could replace them/],
    [['-o', join(out, 'café.csv'), scripts], 1, /it is not a folder/],
    [['-o', out, join(scripts, 'inner.json')], 1, /there is no \.json/],
  ]) {
    const refusal = run(['render', ...args]);
    assert.equal(refusal.status, wanted);
    assert.match(refusal.stderr, cause);
  }
});

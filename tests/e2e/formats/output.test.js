// Where render's files go: folders, links and pipes, and what a failure or a signal leaves behind.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync, copyFileSync, cpSync, linkSync, lstatSync, mkdirSync, openSync, readFileSync, readdirSync, statSync, symlinkSync,
  writeFileSync,
} from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Model } from '../models.js';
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

/** Runs bmld with files or devices as its standard input and output. */
function runRedirected(args, { from = '/dev/null', onto }) {
  const stdio = [openSync(from, 'r'), openSync(onto, 'a')];
  const result = spawnSync(program, args, { stdio: [...stdio, 'pipe'], encoding: 'utf8', ...patient });
  stdio.forEach((descriptor) => closeSync(descriptor));
  return result;
}

/** One file of each kind that bmld reads, and the flags that name them. */
function inputs(t) {
  const at = (name) => join(folder, name);
  const folder = dirname(scratch(t, 'any'));
  const glb = new Model().glb();
  const end = 20 + glb.readUInt32LE(12);
  const gltf = JSON.parse(glb.subarray(20, end));
  gltf.buffers[0].uri = 'me.bin';
  gltf.images = [{ uri: 'skin.png' }];
  cpSync(inProject('examples/faces'), folder, { recursive: true });
  for (const name of ['gestures', 'signs']) mkdirSync(at(name));
  const files = {
    'script.json': BLINK, 'me.gltf': JSON.stringify(gltf), 'me.bin': glb.subarray(end + 8), 'skin.png': 'pixels', 'overrides.json': '{}',
    'gestures/WINK.json': BLINK, 'signs/HELLO.sigml': read(inProject('examples/signs/HELLO.sigml')), 'rules.json': read(inProject('conversation/english.json')),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(at(name), content);
  const flags = Object.entries({ avatar: 'me.gltf', overrides: 'overrides.json', face: 'robot.json', gestures: 'gestures', signs: 'signs', conversation: 'rules.json' })
    .flatMap(([flag, name]) => [`--${flag}`, at(name)]);
  return { at, flags, paths: [...Object.keys(files), 'robot.json', 'robot.svg'].map(at) };
}

test('no output replaces any input, by any path or link', (t) => {
  const { at, flags, paths } = inputs(t);
  const script = at('script.json');
  assert.equal(run(['render', ...flags, '-o', at('fine.bvh'), script]).status, 0);
  paths.forEach((path, index) => {
    const [before, soft, hard] = [readFileSync(path), at(`soft${index}`), at(`hard${index}`)];
    symlinkSync(path, soft);
    linkSync(path, hard);
    const results = [
      run(['render', ...flags, '--format', 'glb', '-o', path.replace(at(''), `${at('signs')}/..`), script]),
      run(['render', ...flags, '--wav', hard, script]),
      runRedirected(['render', ...flags, script], { onto: soft }),
      ...(path === script ? [] : [run(['serve', '--port', '0', ...flags, '--record', soft])]),
    ];
    for (const { status, stderr } of results) assert.ok(status > 0 && /would replace the (script|input) /.test(stderr), `${path}: ${stderr}`);
    assert.ok(readFileSync(path).equals(before), path);
  });
  for (const args of [['check', at('gestures/WINK.json'), script], ['convert', script], ['plan', script], ['render', '-o', script, '-'], ['rig', script]]) {
    const { status, stderr } = runRedirected(args, { from: script, onto: args.includes('-o') ? '/dev/null' : script });
    assert.ok(status > 0 && /would replace/.test(stderr) && read(script) === BLINK, args[0]);
  }
});

test("a folder's export replaces no script, no recording's avatar, and none of its own files", (t) => {
  const [scripts, out] = [dirname(scratch(t, 'a')), dirname(scratch(t, 'b'))];
  const avatar = new Model().glb();
  const header = { type: 'recording', version: 1, fps: 2, seed: '0', avatars: [{ name: 'a', file: join(out, 'a.glb') }] };
  for (const name of ['a', 'b', 'c', 'd']) writeFileSync(join(scripts, `${name}.json`), BLINK);
  writeFileSync(join(scripts, 'z.jsonl'), `${JSON.stringify(header)}\n`);
  writeFileSync(join(out, 'a.glb'), avatar);
  symlinkSync(join(scripts, 'd.json'), join(out, 'b.glb'));
  symlinkSync('c.glb', join(out, 'd.glb'));
  const { status, stderr } = run(['render', '--format', 'glb', '--fps', '2', '-o', out, scripts]);
  assert.match(stderr, /Rendered 2 of 5; failed: a.json, b.json, d.json/);
  assert.ok(status === 1 && readFileSync(join(out, 'a.glb')).equals(avatar) && read(join(scripts, 'd.json')) === BLINK);
});

test('two outputs are never one file, even one that does not exist yet', (t) => {
  const path = scratch(t, 'a.wav');
  symlinkSync('a.wav', `${path}.link`);
  for (const flags of [['-o', path, '--wav', `${dirname(path)}/./a.wav`], ['-o', `${path}.link`, '--wav', path], ['--wav', '/dev/stdout']]) {
    const { status, stderr } = run(['render', ...flags, '-'], BLINK);
    assert.deepEqual([status, /the same file/.test(stderr), beside(path)], [2, true, ['a.wav.link']]);
  }
  assert.equal(run(['render', '-o', '/dev/null', '--wav', '/dev/null', '-'], BLINK).status, 0);
});

test('the ending of a format that bmld does not write is refused, with what to use', (t) => {
  for (const [flag, name, advice] of [
    ['-o', 'a.fbx', '.glb'], ['-o', 'a.GlTF', '.glb'], ['-o', 'a.vrm', '.vrma'], ['-o', 'a.MP3', '.wav'], ['-o', 'a.mp4', '.glb'],
    ['-o', 'a.xlsx', '.csv'], ['--wav', 'a.ogg', '.wav'], ['--wav', 'a.glb', '.wav'], ['--record', 'a.webm', '.jsonl'],
  ]) {
    const path = oldFile(t, name);
    const { status, stderr } = run(flag === '--record' ? ['serve', '--port', '0', flag, path] : ['render', flag, path, '-']);
    assert.deepEqual([status, stderr.includes(`use ${advice}`), read(path), beside(path)], [2, true, 'old', [name]], stderr);
  }
  assert.equal(run(['render', '--format', 'glb', '-o', scratch(t, 'a.vrm'), '-'], BLINK).status, 0);
});

test('every command fails, and says why once, if standard output is full', () => {
  const script = inProject('examples/bow.json');
  for (const args of [
    ['--help'], ['--version'], ['rig', '--help'], ['schema', 'stop'], ['schema', 'behaviours'], ['rig'], ['rig', '--json'], ['voices'],
    ['check', script], ['convert', script], ['plan', script], ['render', script], ['render', '--format', 'bvh', script], ['serve', '--port', '0'],
  ]) {
    const { status, stderr } = runRedirected(args, { onto: '/dev/full' });
    assert.deepEqual([status, stderr.match(/cannot write.*/g)], [1, ['cannot write standard output: No space left on device']], `${args}`);
  }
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
    ['a.jsonl', [], '{', /standard input:1: error[^]*left as it was/],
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

test('JSON Lines with an error in them are written if they replace nothing', (t) => {
  const path = scratch(t, 'a.jsonl');
  assert.equal(run(['render', '-o', path, '-'], '{').status, 1);
  assert.match(read(path), /"type":"error"/);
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

  const log = oldFile(t, 'log');
  runRedirected(['render', '--duration', '0', '-o', '/dev/stdout', inProject('examples/bow.json')], { onto: log });
  assert.match(read(log), /^old\{"type":"rig"/);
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

import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { inProject, render, run } from '../support.js';

const example = (name) => readFileSync(inProject(`examples/${name}`), 'utf8');
const pose = ({ weights, joints }) => ({ weights, joints });

test('--help and --version answer, and misuse exits with 2 and says why', () => {
  assert.match(run(['--version']).stdout, /^bmld \d+\.\d+\.\d+\n$/);
  assert.match(run(['--help']).stdout, /serve.*render.*check.*--no-idle/s);
  assert.doesNotMatch(run(['render', '--help']).stdout, /--port/);
  const misuses = [
    [[], /Usage/],
    [['dance'], /unknown command "dance"/],
    [['render'], /usage: bmld render/],
    [['render', '--port', '1', '-'], /does not take --port/],
    [['render', '--fps', 'nan', '-'], /--fps takes a number/],
    [['render', '--seed', '-1', '-'], /--seed takes a whole number/],
    [['serve', '--port', '65536'], /--port takes/],
    [['serve', '--colour'], /unrecognized option '--colour'/],
  ];
  for (const [args, cause] of misuses) {
    const { status, stdout, stderr } = run(args);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: '' });
    assert.match(stderr, cause);
  }
});

test('render prints the rig, the replies and a frame for each k / fps, in order of time', () => {
  const { status, lines, ofType } = render({ type: 'head', id: 'nod', end: 1 }, '--fps', '24', '--duration', '2');
  assert.equal(status, 0);
  assert.deepEqual(lines.slice(0, 3).map(({ type }) => type), ['rig', 'accepted', 'progress']);
  assert.deepEqual(ofType('frame').map(({ seq }) => seq), [...Array(49).keys()]);
  for (const { seq, t } of ofType('frame')) assert.ok(Math.abs(t - seq / 24) < 1e-6);
  const times = lines.map(({ t }) => t).filter((t) => t !== undefined);
  assert.deepEqual(times, [...times].sort((a, b) => a - b));

  const names = lines[0].joints.map(({ name }) => name);
  lines[0].joints.forEach(({ parent }, index) => assert.ok(index === 0 || names.slice(0, index).includes(parent)));
});

test('without --duration, frames go on until the last motion has eased out', () => {
  const stopped = `${example('hello.json')}{"type":"stop","at":1}`;
  const frames = render(stopped, '--no-idle').ofType('frame');
  assert.deepEqual(pose(frames.at(-1)), pose(frames[0]));
  assert.notDeepEqual(pose(frames.at(-5)), pose(frames[0]));
  assert.ok(frames.at(-1).t > 1.3 && frames.at(-1).t <= 1.6);
});

test('messages arrive at their "at", or else with the one before', () => {
  const input = '{"id":"c","at":2,"data":[]} {"id":"a","at":"1","data":[]}\n{"id":"b","data":[]}';
  const starts = render(input).ofType('accepted').map(({ id, start }) => [id, start]);
  assert.deepEqual(starts, [['a', 1], ['b', 1], ['c', 2]]);
});

test('the same seed gives the same bytes, and another seed other blinks', () => {
  const bytes = (seed) => render(example('hello.json'), '--seed', seed, '--duration', '20').stdout;
  assert.ok(bytes('1') === bytes('1'));
  assert.ok(bytes('1') !== bytes('2'));
});

test('a broken message in a file is reported in its place, the rest play, and the exit is 1', () => {
  const input = '{"id":"a","type":"blink"}\n{"id":"b","data":[{"type":"blink"\n{"id":"c","type":"blink"}\noops\n{"id":"d","type":"blink"}';
  const { status, stderr, ofType } = render(input);
  assert.equal(status, 1);
  assert.deepEqual(ofType('accepted').map(({ id }) => id), ['a', 'c', 'd']);
  assert.deepEqual(ofType('error').map(({ errors }) => errors[0].message.match(/line \d+/)[0]), ['line 2', 'line 4']);
  assert.match(stderr, /^standard input:2: error: not JSON at line 2/);
});

test('a stop that names no block is an error too', () => {
  const { status, stderr } = render('[]\n{"type":"stop","id":"ghost"}');
  assert.equal(status, 1);
  assert.match(stderr, /^standard input:2: error: \/id: no running or queued block/);
});

test('no part of a broken message is played as if it were a message', () => {
  for (const input of ['{\n"data": [\n{"type":"blink"}, // it\'s "odd {\n{"type":"blink"}\n]}', '{\n"data": [\n{"type":"blink"}\n']) {
    assert.deepEqual(render(input).lines.map(({ type }) => type), ['rig', 'error', 'frame']);
  }
});

test('files play alike with a byte-order mark, CRLF or blank lines, and UTF-16 is named', () => {
  const clean = example('composition.jsonl');
  const expected = render(clean).stdout;
  for (const variant of [`\uFEFF${clean}`, clean.replaceAll('\n', '\r\n\r\n'), clean.trim().replaceAll('\n', '\n\uFEFF')]) {
    assert.ok(render(variant).stdout === expected);
  }
  assert.match(render(Buffer.from(`\uFEFF${clean}`, 'utf16le')).stderr, /^[^\n]*save or send it as UTF-8\n$/);
});

test('-o writes to a file, and a file that cannot be read or written is named', (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'bmld-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const output = join(folder, 'out.jsonl');
  assert.equal(run(['render', '-o', output, inProject('examples/think.json')]).stdout, '');
  assert.ok(readFileSync(output, 'utf8') === render(example('think.json')).stdout);

  const failures = [
    [['render', join(folder, 'absent')], /cannot read .*absent: No such file/],
    [['check', folder], /cannot read .*: Is a directory/],
    [['render', '-o', join(folder, 'absent/out'), '-'], /cannot write .*absent\/out/],
    [['render', '-o', '/dev/full', '-'], /No space left/],
  ];
  for (const [args, cause] of failures) {
    const { status, stderr } = run(args, '[]');
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
});

test('check lists issues with their places, keeps text harmless, and fails only on errors', () => {
  const warned = run(['check', '-'], '\n[{"type":"blink","\\u001b[2J\\n":1}]');
  assert.equal(warned.status, 0);
  assert.match(warned.stdout, /^standard input:2: warning: \/0\/\\u001b\[2J\\u000a: unknown key[ -~]*\n[ -~]*1 warning\n$/);
  const refused = run(['check', inProject('examples/hello.json'), '-'], '{"type":"gaze","target":"UPP"}');
  assert.equal(refused.status, 1);
  assert.match(refused.stdout, /:1: error: \/target: unknown target "UPP"; the nearest is "UP"/);
  assert.equal(run(['check', '-'], '').status, 1);
});

test('every example, and every message in the docs, plays without a warning', () => {
  const files = readdirSync(inProject('examples')).filter((name) => /\.jsonl?$/.test(name));
  const pages = ['README.md', ...readdirSync(inProject('docs')).filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)];
  const blocks = pages.flatMap((page) => [...readFileSync(inProject(page), 'utf8').matchAll(/```json\n(.*?)```/gs)]);
  const quoted = blocks.filter(([, code]) => !code.includes('"version"')); // those are files, not messages
  assert.ok(files.length > 0 && quoted.length > 0);
  for (const text of [...files.map(example), ...quoted.map(([, code]) => code)]) {
    const { status, lines } = render(text, '--fps', '5');
    assert.equal(status, 0, text);
    assert.deepEqual(lines.flatMap(({ warnings }) => warnings ?? []), [], text);
  }
});

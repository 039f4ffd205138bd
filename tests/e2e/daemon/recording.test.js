// serve --record, and its replay.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Model } from '../models.js';
import { endOf, inProject, isFrame, jsonLines, patient, program, render, run, scratch, serve, watch, Client } from '../support.js';

const example = (name) => readFileSync(inProject(`examples/${name}`), 'utf8');
const isOfCharacter = ({ type }) => ['frame', 'accepted', 'progress'].includes(type);

/** Everything that was seen live is in the replay, in the same order. */
function assertReplays(live, file, ...flags) {
  const seen = live.filter(isOfCharacter);
  const { status, stdout, stderr } = run(['render', '--duration', `${seen.findLast(isFrame).t}`, ...flags, file]);
  assert.equal(status, 0, stderr);
  const replayed = jsonLines(stdout).map((line) => JSON.stringify(line));
  let place = 0;
  for (const message of seen) {
    place = replayed.indexOf(JSON.stringify(message), place) + 1;
    assert.ok(place > 0, `${JSON.stringify(message).slice(0, 300)} is not in the replay`);
  }
}

test('a recording replays exactly, with its seed and avatars, though the daemon was killed mid-line', patient, async (t) => {
  const [file, avatar] = [scratch(t, 'run.jsonl'), scratch(t, 'ann.glb')];
  writeFileSync(avatar, new Model().glb());
  const flags = ['--record', file, '--seed', '18446744073709551615', '--fps', '50', '--avatar', avatar, '--face', inProject('examples/faces/robot.json')];
  const child = spawn(program, ['serve', '--port', '0', '--max-queue', '4', ...flags]);
  t.after(() => child.kill('SIGKILL'));
  const [url] = await watch(child.stdout).until(/ws:\S+(?=\s)/);
  const [sender, body, pig, other] = ['é', 'é', 'é', 'other'].map((name) => new Client(`${url}/characters/${encodeURIComponent(name)}`));
  await Promise.all([sender, body, pig, other].map(({ socket }) => once(socket, 'open')));
  await body.ask({ type: 'subscribe', events: true });
  await pig.ask({ type: 'subscribe', face: 'pig' });
  const show = [
    example('hello.json'), 'not JSON', { type: 'subscribe', format: 'binary', fps: 7 }, { type: 'animation', name: 'SLEEPING' },
    example('clap.json').padEnd(9000), example('think.json'), { id: 'too many', data: [] }, { type: 'avatar', name: 'builtin' },
    { id: 'last', data: [{ type: 'faceEmotion', emotion: 'SADNESS', end: 0.4 }] },
  ];
  const live = [];
  for (const message of show) {
    await Promise.all([sender.ask(message), other.ask({ type: 'blink' })]);
    live.push(...(await body.until(isFrame)), ...(await body.until(isFrame)));
  }
  live.push(...(await body.until(endOf('last'))), ...(await body.until(isFrame)));
  const faces = await pig.until((frame) => frame.t >= live.at(-1).t);
  await other.ask({ type: 'blink' });
  child.kill('SIGKILL');
  await once(child, 'close');

  const whole = readFileSync(file);
  assert.deepEqual(jsonLines(`${whole}`).filter(({ event, character }) => event === 'refused' && character === 'é').map(({ text }) => text), ['not JSON', '{"id":"too many","data":[]}']);
  for (const cut of [0, 2, 30]) {
    writeFileSync(file, whole.subarray(0, whole.length - cut));
    assertReplays(live, file, '--character', 'é');
  }
  assertReplays(faces, file, '--character', 'é', '--face', 'pig');
  assert.match(run(['render', '--duration', '0', '--character', 'é', file]).stderr, /warning: the last line is cut short/);
  assert.match(run(['render', file]).stderr, /warning: nothing was sent to the character "default".*such as "é"/);
});

test('a character that was forgotten is forgotten in the replay, and a restart keeps the old file', patient, async (t) => {
  const file = scratch(t, 'run.jsonl');
  writeFileSync(file, 'earlier\n');
  const daemon = await serve(t, ['--record', file, '--max-unused-shifted', '1']);
  await daemon.post('{"type":"faceShift","emotion":"HAPPINESS","end":0}', '/characters/a');
  await daemon.metricsUntil((metrics) => metrics.bmld_characters_reclaimed_total === 1);
  const client = await daemon.connect('/characters/a');
  await client.ask({ type: 'subscribe' });
  await daemon.post('{"id":"odd","data":[]}', '/characters/%ff');
  client.send({ type: 'head', end: 600 });
  const live = [...(await client.until(({ type }) => type === 'accepted')), ...(await client.until(isFrame))];
  daemon.child.kill('SIGTERM');
  await daemon.exited;
  assertReplays(live, file, '--character', 'a');
  const replay = render(readFileSync(file), '--character', 'a', '--fps', '1', '--from', '1');
  assert.deepEqual([replay.ofType('frame')[0].t, replay.ofType('progress').at(-1).interrupted], [1, true]);
  assert.ok(!readFileSync(file).includes(0xff));
  assert.equal(readFileSync(`${file}.1`, 'utf8'), 'earlier\n');
});

test('a character that an overload has slowed loses nothing, and still replays exactly', patient, async (t) => {
  const file = scratch(t, 'run.jsonl');
  const daemon = await serve(t, ['--record', file]);
  const data = Array.from({ length: 30 }, (_, n) => ({ type: 'gesture', hand: 'BOTH', locationBodyArm: n % 2 ? 'CHIN' : 'CHEST', start: 0.5 + n / 100, duration: 0.1 }));
  const crowd = [];
  // While the daemon is stopped, the work of ever more characters falls due, until some must wait.
  while ((await daemon.metrics()).bmld_slowed_turns_total < 20) {
    crowd.push(...(await Promise.all(Array.from({ length: 100 + crowd.length }, (_, index) => daemon.connect(`/characters/${crowd.length + index}`)))));
    await Promise.all(crowd.map((client) => client.ask(data)));
    daemon.child.kill('SIGSTOP');
    await sleep(900);
    daemon.child.kill('SIGCONT');
    await Promise.all(crowd.map((client) => client.first(({ sync }) => sync === 'end')));
  }
  const clock = await daemon.connect();
  const timeOf = async (client) => (await client.ask({ type: 'ping' })).t;
  let index = 0;
  while ((await timeOf(clock)) < (await timeOf(crowd[index]))) index = (index + 1) % crowd.length;
  const [slowed, name] = [crowd[index], `${index}`];
  await slowed.ask({ type: 'subscribe' });
  slowed.send({ id: 'nod', type: 'head', end: 0.2 });
  assertReplays([...(await slowed.until(endOf('nod'))), ...(await slowed.until(isFrame))], file, '--character', name);
});

test('a recording that cannot be written is reported, and the daemon serves on', patient, async (t) => {
  assert.match(run(['serve', '--port', '0', '--record', scratch(t, 'absent/run.jsonl')]).stderr, /cannot record to .*No such file/);
  const daemon = await serve(t, ['--record', scratch(t, 'run.jsonl')], ['prlimit', '--fsize=1000']);
  const client = await daemon.connect();
  for (let i = 0; i < 2; i++) assert.equal((await client.ask('[]'.padEnd(2000))).type, 'accepted');
  await daemon.errors.until(/event=recording_ended cause="File too large"/);
  assert.equal((await daemon.metrics()).bmld_recording_failures_total, 1);
});

// This text must always play: users have such files.
const VERSION_1 = `{"type":"recording","version":1,"fps":2,"seed":"7","noIdle":true,"avatars":[],"animations":["HOP"]}
{"at":0.25,"event":"message","character":"default","text":"{\\"id\\":\\"a\\",\\"data\\":[{\\"type\\":\\"animation\\",\\"name\\":\\"HOP\\"}]}"}
{"at":0.5,"event":"refused","character":"default"}
{"at":0.75,"event":"reclaimed","character":"other"}
{"at":1.25,"event":"stopped"}
`;

test('version 1 plays, also as Windows saves it; damage and later versions are named', () => {
  const { lines, status } = render(VERSION_1);
  assert.deepEqual([status, lines.filter(({ id }) => id).map(({ t, end }) => t ?? end), lines.at(-1).t], [0, [2.25, 0.25, 1.25], 1.5]);
  assert.deepEqual(render(`\uFEFF${VERSION_1.replaceAll('\n', '\r\n\r\n')}`).lines, lines);
  assert.ok(lines.every(({ hips }) => !hips), 'it was made before characters had life');
  const faults = [
    ['"version":1', '"version":4', /:1: error: this recording is from a later bmld/],
    ['"seed":"7",', '', /:1: error: this recording has a damaged first line/],
    [/\n/g, '\r', /:1: error: this recording has a damaged first line/],
    ['{"at":0.5,', '{"at":0.5', /:3: error: this is not an entry/],
    ['"at":0.75', '"at":-1', /:4: error: this is not an entry/],
    ['"avatars":[]', '"avatars":[{"name":"a","file":"/absent.glb"}]', /cannot read \/absent.glb[^]*give it with --avatar/],
  ];
  for (const [from, to, complaint] of faults) {
    const result = run(['render', '-'], VERSION_1.replace(from, to));
    assert.match(result.stderr, complaint);
    assert.deepEqual([result.status, result.stdout], [1, '']);
  }
});

const HEADER = '{"type":"recording","version":2,"fps":2,"seed":"0","noIdle":true,"life":0}\n';
const entry = (at, message, event = 'message') => `${JSON.stringify({ at, event, character: 'default', text: JSON.stringify(message) })}\n`;

test('a recording exports in spite of late errors and refusals, which become warnings', (t) => {
  const doomed = [{ type: 'speech', stream: true, silent: true, id: 's' }, { type: 'blink', start: 's:never', required: true }];
  const recording = HEADER + entry(0, doomed) + entry(0.1, { type: 'dance' }, 'refused') + entry(0.2, { type: 'chunk', last: true }) +
    entry(0.3, { type: 'avatar', name: 'gone' }) + entry(1, { type: 'head', end: 2 });
  const path = scratch(t, 'take.bvh');
  const { status, stderr } = run(['render', '-o', path, '-'], recording);
  assert.deepEqual([status, /error|dance/.test(stderr)], [0, false], stderr);
  assert.match(stderr, /block .*: warning: \/1\/start: [^]*:5: warning: refused in the replay: \/name/);
  assert.match(readFileSync(path, 'utf8'), /Frames: 7\n/);
});

test('a stop that an earlier daemon took for all blocks still replays so', () => {
  for (const keys of [{ idd: 'a' }, { name: 'a' }]) {
    const { status, ofType } = render(HEADER + entry(0, { id: 'b', type: 'head' }) + entry(0.25, { type: 'stop', ...keys }));
    assert.deepEqual([status, ofType('progress').at(-1)], [0, { type: 'progress', id: 'b', handle: 1, sync: 'end', t: 0.25, interrupted: true }]);
  }
});

test('a long recording plays to its end in the memory of a short one, and damage far into it leaves the old file', (t) => {
  const speech = { type: 'speech', sampleRate: 8000, audio: Buffer.alloc(6000).toString('base64') };
  const blink = { type: 'blink', gloss: 'x'.repeat(16000) };
  const recording = (count) => HEADER + Array.from({ length: count }, (_, at) => entry(at, at === count - 1 ? [speech] : [blink])).join('');
  const path = scratch(t, 'end.wav');
  // The peak is read when all but the last entries have been played: the pipe holds only 64 KiB.
  const script = '{ cat "$2"; grep VmHWM /proc/$$/status >&2; } > "$3.pipe" & exec "$0" render --from "$1" -o "$3" - < "$3.pipe"';
  spawnSync('mkfifo', [`${path}.pipe`]);
  const peakKiB = (count) => {
    writeFileSync(`${path}.in`, recording(count));
    const env = { ...process.env, ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ''}:quarantine_size_mb=1` };
    const { status, stderr } = spawnSync('sh', ['-c', script, program, `${count - 1}`, `${path}.in`, path], { encoding: 'utf8', env, ...patient });
    assert.ok(status === 0 && readFileSync(path).length > 6000, stderr);
    return Number(stderr.match(/VmHWM:\s*(\d+)/)[1]);
  };
  const growth = peakKiB(3000) - peakKiB(300);
  assert.ok(growth < 5000, `it grew by ${growth} KiB`);

  const old = readFileSync(path);
  const { status, stderr } = run(['render', '-o', path, '-'], `${recording(300)}damage\n`);
  assert.deepEqual([status, readFileSync(path).equals(old)], [1, true]);
  assert.match(stderr, /:302: error: this is not an entry/);
});

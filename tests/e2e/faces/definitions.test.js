// 2D faces as users meet them: their own definitions, the flags, and subscriptions.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { inProject, isFrame, patient, render, run, schemas, serve, validators } from '../support.js';

const ROBOT = inProject('examples/faces/robot.json');
const read = (file) => readFileSync(inProject(file), 'utf8');
const folder = mkdtempSync(join(tmpdir(), 'bmld-'));
after(() => rmSync(folder, { recursive: true }));

function save(definition, name = 'mine.json') {
  writeFileSync(join(folder, name), typeof definition === 'string' ? definition : JSON.stringify(definition));
  return join(folder, name);
}

const LAYERS = [{ name: 'dot', x: 10 }, { name: 'eyes', frames: ['open', 'shut'] }];
const withRules = (rules, more = {}) => ({ version: 1, layers: LAYERS, rules, ...more });
const layersOf = (result) => result.ofType('frame').map(({ layers }) => layers);
const play = (definition, messages, ...flags) => layersOf(render(messages, '--face', save(definition), ...flags));

test('the schema is the one that the tables give, and the shipped faces meet it', () => {
  assert.deepEqual(schemas.face, JSON.parse(run(['schema', 'face']).stdout));
  for (const file of ['faces/emoji.json', 'faces/pig.json', 'examples/faces/robot.json']) {
    assert.ok(validators.face(JSON.parse(read(file))), JSON.stringify(validators.face.errors));
    assert.equal(run(['check', '--face', inProject(file)]).status, 0);
  }
});

test("the guide's example is the robot, and it smiles, bounces and sleeps", () => {
  assert.ok(read('docs/faces.md').includes(read('examples/faces/robot.json')));
  const show = [
    { type: 'faceEmotion', emotion: 'HAPPINESS', shift: true, end: 0 },
    { type: 'animation', name: 'sleeping', start: 2, end: 3 },
  ];
  const frames = layersOf(render(show, '--face', ROBOT, '--fps', '50', '--duration', '4'));
  const [awake, asleep] = [frames.slice(50, 100), frames.slice(100, 150)];
  assert.deepEqual([frames[0].mouth.scaleY, awake[0].mouth.scaleY], [0, 0.95]);
  assert.ok(Math.min(...awake.map(({ eyes }) => eyes.y)) < -4.9);
  assert.ok(asleep.every(({ eyes }) => eyes.frame === 'shut' && eyes.y === 0));
});

test('rules add offsets and multiply factors, and an override starts again from rest', () => {
  const rules = [{ layers: 'dot', x: 1, scale: 2, frame: 3 }, { layers: 'dot', x: 2, scale: 3, opacity: 0.5, frame: 4 }];
  const overrides = [{ layers: 'dot', when: { speaking: true }, x: -3, loop: [{ x: 2 }, { seconds: 1 }] }];
  const [quiet, talking] = play(withRules(rules, { overrides }), { type: 'speech', text: 'aaaa', start: 0.9 }, '--fps', '1');
  assert.deepEqual(quiet.dot, { frame: 4, x: 13, y: 0, rotation: 0, scale: 6, opacity: 0.5 });
  assert.deepEqual(talking.dot, { ...quiet.dot, x: 9 });
});

test("a loop under an animation counts from that animation's start", () => {
  const rules = [{ layers: 'dot', when: { animation: 'HOP' }, loop: [{ ticks: 5, y: 4 }, { seconds: 0.5, y: 0 }] }];
  const hop = [[0.75, 1.5], [1.5, 2]].map(([start, end]) => ({ type: 'animation', name: 'HOP', start, end }));
  const frames = play(withRules(rules, { ticksPerSecond: 10 }), hop, '--fps', '4', '--duration', '2');
  assert.deepEqual(frames.map(({ dot }) => dot.y), [0, 0, 0, 0, 2, 4, 0, 2, 0]);
});

test('factors that would overflow still give numbers, and names stay text', () => {
  const name = '"</b>\\é';
  const huge = Array(20).fill({ layers: name, scale: 1e6, x: -1e6 });
  const definition = { version: 1, layers: [{ name, frames: [name] }], rules: huge };
  const [layers] = play(definition, [], '--duration', '0');
  assert.deepEqual(layers, { [name]: { frame: name, x: -1e6, y: 0, rotation: 0, scale: 1e6, opacity: 1 } });
});

test("a frame keeps its own layer's spelling", () => {
  const layers = [{ name: 'eyes', frames: ['Open'] }, { name: 'mouth', frames: ['shut', 'open'] }];
  const [{ eyes, mouth }] = play({ version: 1, layers, rules: [{ layers: 'mouth', frame: 'OPEN' }] }, [], '--duration', '0');
  assert.deepEqual([eyes.frame, mouth.frame], ['Open', 'open']);
});

const rule = (keys) => withRules([{ layers: 'dot', ...keys }]);
const BAD = [
  ['{"version": 1,\n "layers": [],}', /: error: not JSON at line 2, column 14: .*trailing comma/],
  [[], /: error: expected an object, not this array/],
  [{ layers: LAYERS }, /\/version: "version" is missing/],
  [{ version: 2, future: true }, /^[^\n]*\/version: version 2 is for a later bmld[^\n]*\n$/],
  [{ version: 1, layers: [] }, /\/layers: expected an array of one or more/],
  [{ version: 1, layers: [{ name: 'a' }, { name: 'A' }] }, /\/layers\/1\/name: there is already a layer named "a"/],
  [{ version: 1, layers: [{ name: 'a', parent: 'a' }] }, /\/layers\/0\/parent: there is no layer "a"; a parent is listed before/],
  [{ version: 1, layers: [{ name: 'left eye' }] }, /\/layers\/0\/name: expected a name .* no spaces/],
  [{ version: 1, layers: Array.from({ length: 65 }, (_, n) => ({ name: `l${n}` })) }, /\/layers\/64: .*limit of 64 layers/],
  [{ version: 1, layers: [{ name: 'a', opacity: 0 }] }, /\/layers\/0\/opacity: .*could never show/],
  [withRules(Array(257).fill({ layers: 'dot' })), /\/rules: .*limit of 256 items/],
  [withRules([{ x: 1 }]), /\/rules\/0\/layers: "layers" is missing/],
  [withRules([{ layers: ['dot', 'eye'] }]), /\/rules\/0\/layers\/1: there is no layer "eye"; the nearest is "eyes"/],
  [withRules([{ layers: 'eyes', frame: 'shot' }]), /\/rules\/0\/frame: there is no frame "shot"; the nearest is "shut"/],
  [withRules([{ layers: ['eyes', 'dot'], frame: 'shut' }]), /\/frame: there is no frame in all these layers named "shut"/],
  [rule({ frame: 'open' }), /\/frame: expected a number, since the layer lists no "frames"/],
  [rule({ whne: {} }), /\/rules\/0\/whne: unknown key "whne"; the nearest is "when"/],
  [rule({ opacity: 2 }), /\/opacity: 2 is outside the limits of 0 to 1/],
  [rule({ x: { input: 'mod', steps: [[0, 1]] } }), /\/x\/input: unknown input "mod"; the nearest is "mood"/],
  [rule({ x: { steps: [[0, 1], [0, 2]] } }), /\/x\/steps\/1: the table already has an entry for 0/],
  [rule({ x: { linear: [[0, 1], 2] } }), /\/x\/linear\/1: expected an array of an input and a value/],
  [rule({ x: { input: 'mood' } }), /\/x: give just one of/],
  [rule({ frame: { linear: [[0, 1]] } }), /\/frame\/linear: frames do not blend/],
  [rule({ when: { mood: { above: 5, to: 5 } } }), /\/when\/mood: no number is within/],
  [rule({ when: [{}, { emotion: 'HAPPY' }] }), /\/when\/1\/emotion: unknown emotion "HAPPY"; the nearest is "HAPPINESS"/],
  [rule({ loop: [{ x: 1 }] }), /\/loop: a loop lasts at least 1 ms/],
  [rule({ loop: [{ seconds: 1, ticks: 1 }] }), /\/loop\/0: give "seconds" or "ticks", not both/],
  [rule({ holds: [{ x: 1 }] }), /\/holds\/0: a hold needs "seconds" or "ticks"/],
  [rule({ holds: [{ ticks: [6, 3] }] }), /\/holds\/0\/ticks: the least must come first/],
  [rule({ holds: [{ ticks: 1, weight: 0 }] }), /\/holds\/0\/weight: 0 is outside/],
  [rule({ holds: [{ ticks: 1 }], loop: [{ ticks: 1 }] }), /\/rules\/0: give "loop" or "holds", not both/],
  [{ ...rule({}), art: 'absent.svg' }, /\/art: "absent.svg" is not an .svg file that can be read/],
  [{ ...rule({}), art: 'mine.json' }, /\/art: "mine.json" is not an .svg/],
  [{ ...rule({}), art: 'elsewhere.svg' }, /\/art: "elsewhere.svg" is not/],
];

test('a bad definition is refused with its place and its cause', () => {
  symlinkSync(inProject('faces/pig.svg'), join(folder, 'elsewhere.svg'));
  for (const [definition, complaint] of BAD) {
    const { status, stdout, stderr } = run(['render', '--face', save(definition), '-'], '[]');
    assert.match(stderr, complaint);
    assert.match(stderr, /^\S*mine\.json: error: /);
    assert.deepEqual([status, stdout], [1, '']);
  }
  assert.match(run(['render', '--face', 'pgi', '-'], '[]').stderr, /built-in faces are emoji and pig/);
  assert.equal(run(['render', '--face', 'pig', '--face', 'emoji', '-'], '[]').status, 2);
});

test('an animation that no face knows is refused, with the nearest', () => {
  const message = JSON.stringify({ type: 'animation', name: 'SLEEPING' });
  assert.match(run(['check', '-'], message).stdout, /error: \/name: there is no animation "SLEEPING"; the nearest is "SNEEZING"/);
  assert.equal(run(['check', '--face', ROBOT, '-'], message).status, 0);
});

test('one character is watched as a body and as three faces at once', patient, async (context) => {
  const daemon = await serve(context, ['--face', ROBOT, '--face', `pig=${save(withRules(undefined))}`]);
  const faces = [undefined, 'Emoji', 'robot', 'pig'];
  const clients = await Promise.all(faces.map(() => daemon.connect()));
  const rigs = await Promise.all(clients.map((client, index) => client.ask({ type: 'subscribe', face: faces[index] })));
  assert.deepEqual(rigs.map(({ face, art }) => [face, art]), [
    [undefined, undefined], ['emoji', '/faces/emoji.svg'], ['robot', '/faces/robot.svg'], ['pig', undefined],
  ]);
  const art = await fetch(`http://127.0.0.1:${daemon.port}${rigs[2].art}`);
  assert.deepEqual([art.headers.get('content-type'), await art.text()], ['image/svg+xml', read('examples/faces/robot.svg')]);
  assert.deepEqual((await clients[0].ask({ type: 'list' })).faces, ['robot', 'pig', 'emoji']);

  const refused = await clients[1].ask({ type: 'subscribe', face: 'robto' });
  assert.deepEqual([refused.errors[0].path, /nearest is "robot"/.test(refused.errors[0].message)], ['/face', true]);
  await clients[0].ask([{ type: 'faceEmotion', emotion: 'HAPPINESS', shift: true, end: 0 }, { type: 'animation', name: 'SLEEPING', end: 99 }]);
  await clients[0].first(({ weights }) => weights?.mouthSmileLeft > 0.7);
  await clients[1].first(({ layers }) => layers?.mouth.frame === 1);
  await clients[2].first(({ layers }) => layers?.mouth.scaleY === 0.95 && layers.eyes.frame === 'shut');
  assert.equal((await clients[3].first(isFrame)).layers.dot.x, 10);

  assert.equal((await clients[1].ask({ type: 'subscribe' })).joints.length, 55);
  assert.ok((await clients[1].first(isFrame)).joints);
});

test('a subscriber who comes late sees the frames that render gives', patient, async (context) => {
  const daemon = await serve(context, ['--seed', '7']);
  const [sender, watcher] = [await daemon.connect(), await daemon.connect()];
  const message = { id: 'glad', data: [{ type: 'faceEmotion', emotion: 'HAPPINESS', shift: true, end: 0.2 }] };
  const { start } = await sender.ask(message);
  await sender.first(({ sync }) => sync === 'end');
  await watcher.ask({ type: 'subscribe', face: 'emoji' });
  const live = await watcher.first(isFrame);
  const offline = render({ ...message, at: start }, '--face', 'emoji', '--seed', '7', '--duration', `${live.t}`);
  assert.deepEqual(offline.ofType('frame').at(-1), live);
});

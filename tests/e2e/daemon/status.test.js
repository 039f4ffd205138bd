// `query`: a character's present state.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { patient, render, serve, validators } from '../support.js';

const lines = (messages) => messages.map((message) => JSON.stringify(message)).join('\n');

function statusAfter(messages, at = 20) {
  const { ofType, stderr } = render(lines([...messages, { type: 'query', at }]), '--fps', '1', '--duration', `${at}`);
  assert.equal(stderr, '');
  return ofType('status')[0];
}

/** The behaviours as blocks, two seconds apart. */
const inTurn = (...behaviours) => behaviours.map((behaviour, i) => ({ at: 2 * i, data: [behaviour] }));
const shiftsAfter = (...behaviours) => statusAfter(inTurn(...behaviours)).shifts;

test('a new character is idle, right-handed, and has nothing', patient, async (t) => {
  const client = await (await serve(t, ['--target', 'door=1,1.1,-2'])).connect();
  const { t: time, ...status } = await client.ask({ type: 'query', id: 'q' });
  assert.ok(time > 0);
  assert.deepEqual(status, {
    type: 'status', id: 'q', avatar: 'builtin', state: 'idle', life: 1, expressivity: 0, dominant: 'RIGHT',
    shifts: [], targets: [{ name: 'door', position: [1, 1.1, -2] }], blocks: [], blockCount: 0,
  });
});

test('a watcher may ask, and sees what a sender did', patient, async (t) => {
  const daemon = await serve(t, ['--send-token', 'send', '--watch-token', 'watch']);
  const [sender, watcher] = [await daemon.connect('/?token=send'), await daemon.connect('/?token=watch')];
  await sender.ask([{ type: 'state', state: 'THINKING', life: 0.3 }, { type: 'gesture', config: { dominant: 'LEFT' } }]);
  const { state, life, dominant } = await watcher.ask({ type: 'query' });
  assert.deepEqual([state, life, dominant], ['thinking', 0.3, 'LEFT']);
});

test('it lists running and queued blocks, and those whose end is not known', () => {
  const { blocks, blockCount } = statusAfter([
    { id: 'over', data: [{ type: 'wait', end: 1 }] },
    { id: 'long', data: [{ type: 'wait', end: 5 }] },
    { id: 'next', composition: 'APPEND', data: [{ type: 'speech', stream: true }] },
  ], 2);
  assert.equal(blockCount, 2);
  assert.deepEqual(blocks, [
    { id: 'long', handle: 2, composition: 'MERGE', start: 0, end: 5, running: true },
    { id: 'next', handle: 3, composition: 'APPEND', start: 5, end: null, running: false },
  ]);
});

test('a long queue is counted in full, and listed in part', () => {
  const { blocks, blockCount } = statusAfter(Array(1200).fill({ type: 'wait', end: 1, composition: 'APPEND' }), 0);
  assert.deepEqual([blocks.length, blockCount], [1000, 1200]);
});

test('a later shift replaces an earlier one of the same part, and leaves the others', () => {
  assert.deepEqual(
    shiftsAfter(
      { type: 'faceShift', emotion: 'sadness' },
      { type: 'faceShift', lexeme: ['ARCH', 'SQUINT'], amount: 0.4 },
      { type: 'faceShift', emotion: 'happiness', amount: 0.7 },
      { type: 'faceShift', lexeme: 'ARCH', amount: 0 },
      { type: 'face', emotion: 'ANGER' },
    ),
    [
      { type: 'face', shift: true, lexeme: 'SQUINT', amount: 0.4 },
      { type: 'face', shift: true, emotion: 'HAPPINESS', amount: 0.7 },
    ],
  );
});

test('shifts back to neutral leave nothing', () => {
  assert.deepEqual(
    shiftsAfter(
      { type: 'faceShift', emotion: 'FEAR' }, { type: 'gazeShift', target: 'LEFT' }, { type: 'postureShift', stance: 'SITTING' },
      { type: 'faceShift', emotion: 'NEUTRAL' }, { type: 'gazeShift', target: 'FRONT' }, { type: 'postureShift', stance: 'STANDING' },
    ),
    [],
  );
});

test('a shift that is stopped before it is reached gives way to the one before', () => {
  const { shifts } = statusAfter([
    { type: 'faceShift', emotion: 'FEAR' },
    { at: 2, type: 'faceShift', emotion: 'ANGER', end: 5 },
    { at: 3, type: 'stop' },
  ]);
  assert.deepEqual(shifts.map(({ emotion }) => emotion), ['FEAR']);
});

test('a stop undoes a shift that a later one had taken only a part of', () => {
  const stopped = (first, second) => statusAfter([first, { at: 1, ...second }, { at: 1.1, type: 'stop' }]).shifts;
  const sitting = { type: 'postureShift', stance: 'SITTING' };
  assert.deepEqual(stopped({ type: 'postureShift', arms: 'CROSSED' }, { type: 'gesture', shift: true, handshape: 'FIST' }), []);
  assert.deepEqual(stopped(sitting, { type: 'postureShift', leftArm: 'AKIMBO' }), []);
  assert.deepEqual(stopped(sitting, { type: 'postureShift', legs: 'CROSSED' }).map(({ stance }) => stance), ['SITTING']);
});

test('no shift is listed whose target was removed before it began', () => {
  const late = { type: 'gazeShift', target: 'door', start: 2 };
  const { ofType } = render(lines([
    { type: 'target', name: 'door', position: [1, 1, 1] },
    [late, { ...late, start: 4 }],
    { at: 1, type: 'target', name: 'door', remove: true },
    { at: 9, type: 'query' },
  ]), '--fps', '1', '--duration', '9');
  assert.deepEqual(ofType('status')[0].shifts, []);
});

test('BML\'s REPLACE takes the shifts back', () => {
  const { shifts } = statusAfter([
    ...inTurn({ type: 'faceShift', lexeme: 'ARCH' }, { type: 'gazeShift', target: 'UP' }),
    { at: 5, type: 'xml', text: '<bml id="b" composition="REPLACE"><wait id="w" duration="1"/></bml>' },
  ]);
  assert.deepEqual(shifts, []);
});

test('sending the shifts to a new character gives it the same pose', () => {
  const first = inTurn(
    { type: 'postureShift', stance: 'SITTING', legs: 'CROSSED' },
    { type: 'faceShift', valaro: [0.6, -0.2] },
    { type: 'faceShift', au: 12, side: 'LEFT', amount: 0.5 },
    { type: 'faceShift', lexeme: 'SQUINT', side: 'RIGHT' },
    { type: 'gazeShift', target: [1, 1.2, 2], influence: 'SHOULDER', offsetAngle: 10, offsetDirection: 'UP' },
    { type: 'headDirectionShift', target: 'DOWN' },
    { type: 'gesture', shift: true, hand: 'NON_DOMINANT', handshape: 'FINGER_2', specialFingers: '34', bend2: '099', bend5: [0.1, 0.2, 0.3], thumbTarget: '3_PAD_PALMAR' },
    { type: 'gesture', shift: true, hand: 'LEFT', locationBodyArm: 'CHEST', side: 'L', distance: 0.3, extfidir: 'uuo', palmor: 'd', elbowRaise: 0.2 },
  );
  const { shifts } = statusAfter(first);
  assert.equal(shifts.length, first.length);
  assert.ok(validators.behaviours(shifts));

  const lastPose = (messages) => render(lines(messages), '--no-idle', '--from', '30', '--duration', '0').ofType('frame')[0];
  const expected = lastPose(first);
  assert.ok(Object.keys(expected.weights).length > 0);
  assert.deepEqual(lastPose(inTurn(...shifts)), expected);
});

// ---- The `settings` and `outline` messages ----

const played = (messages, options, seconds) =>
  render(lines([{ type: 'subscribe', fps: 1, ...options }, ...messages]), '--duration', `${seconds}`);

test('a subscriber with settings is told of each change once, and of nothing else', () => {
  const { ofType } = played([
    { at: 1, type: 'faceShift', emotion: 'HAPPINESS', amount: 0.4, start: 1 },
    { at: 4, type: 'face', emotion: 'ANGER' },
    { at: 4, type: 'target', name: 'door', position: [1, 1, 1] },
    { at: 5, type: 'state', state: 'listening' },
    { at: 6, type: 'speech', sampleRate: 8000, audio: Buffer.alloc(8000).toString('base64') },
    { at: 8, type: 'faceShift', emotion: 'SADNESS', end: 5 },
    { at: 9, type: 'stop' },
    { at: 10, type: 'unsubscribe' },
    { at: 11, type: 'state', state: 'thinking' },
  ], { settings: true }, 12);
  assert.deepEqual(ofType('settings').map(({ mood, state, chosenState }) => `${mood} ${state} ${chosenState}`), [
    '50 idle idle', '69 idle idle', '69 listening listening', '69 speaking listening', '69 listening listening',
    '10 listening listening', '69 listening listening',
  ]);
});

test('settings say who may send, and when the character was made', patient, async (t) => {
  const daemon = await serve(t, ['--send-token', 'send', '--watch-token', 'watch']);
  const clients = [await daemon.connect('/?token=send'), await daemon.connect('/?token=watch')];
  const next = () => Promise.all(clients.map((client) => client.first(({ type }) => type === 'settings')));
  for (const client of clients) client.send({ type: 'subscribe', fps: 1, settings: true });
  const first = await next();
  await daemon.post('{"type":"state","state":"thinking"}', '/?token=send');
  const all = [...first, ...(await next())];
  assert.deepEqual(all.map(({ maySend }) => maySend), [true, false, true, false]);
  assert.equal(new Set(all.map(({ created }) => created)).size, 1);
  assert.ok(Math.abs(all[0].created - Date.now() / 1000) < 600);
});

test('an outline has the points that progress then reports, at the same times', () => {
  const words = [{ value: 'look', start: 0, end: 1 }, { value: 'there', start: 1, end: 2 }];
  const { ofType } = played([
    { type: 'wait', end: 1 },
    { id: 'b', composition: 'APPEND', data: [
      { type: 'speech', id: 'line', stream: true, silent: true },
      { type: 'gesture', id: 'wave', lexeme: 'WAVE', stroke: 'line:there' },
      { type: 'blink' },
    ] },
    { at: 0.5, type: 'chunk', words, last: true },
  ], { outlines: true }, 10);
  const outlines = ofType('outline').filter(({ id }) => id === 'b');
  assert.deepEqual(outlines.map(({ end }) => end === null), [true, false]);
  const { start, behaviours } = outlines[1];
  assert.deepEqual(behaviours.map(({ type }) => type).sort(), ['blink', 'gesture', 'speech']);
  const planned = behaviours.filter(({ id }) => id).flatMap(({ id, points, marks }) =>
    [...points, ...marks].map(({ sync, offset }) => `${id}:${sync} ${(start + offset).toFixed(4)}`));
  const reported = ofType('progress').filter(({ id, sync }) => id === 'b' && sync.includes(':'));
  assert.ok(reported.some(({ sync }) => sync === 'line:there'));
  assert.deepEqual(planned.sort(), reported.map(({ sync, t }) => `${sync} ${t.toFixed(4)}`).sort());
});

test('a new subscriber gets the outlines of the oldest blocks, each within a limit', () => {
  const { ofType } = render(lines([
    Array(70).fill({ type: 'wait', end: 5 }),
    ...Array(120).fill({ type: 'wait', end: 1, composition: 'APPEND' }),
    { at: 1, type: 'subscribe', fps: 1, outlines: true },
  ]), '--fps', '1', '--duration', '1');
  const outlines = ofType('outline');
  assert.deepEqual([outlines.length, outlines[0].behaviours.length, outlines[0].behaviourCount], [100, 64, 70]);
});

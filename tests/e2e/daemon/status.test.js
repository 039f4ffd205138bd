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

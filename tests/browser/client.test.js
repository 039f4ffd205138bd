// The client library in Node, on the real daemon. An unhandled rejection fails the test that caused it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { test } from 'node:test';
import WebSocket from 'ws';
import { serve } from '../e2e/support.js';
import { avatarPath, importSource, patient, serveStill } from './support.js';

const { connect } = await importSource('web/src/index.ts');

const blink = (end, rest) => ({ data: [{ type: 'blink', end }], ...rest });
const HOUR = 3600;

function join(context, daemon, options) {
  const character = connect(daemon.url, { WebSocket, ...options });
  context.after(() => character.close());
  return character;
}

const next = (character, event, matches = () => true) =>
  new Promise((resolve) => character.on(event, (value) => matches(value) && resolve(value)));
const isOpen = (status) => status === 'open';

/** A promise's value, or 'pending', once the daemon has answered every earlier message. */
async function outcome(character, promise) {
  await character.list();
  return Promise.race([promise, new Promise((resolve) => setImmediate(resolve, 'pending'))]);
}

test('a block reports its acceptance, its sync points and its end', patient, async (context) => {
  const character = join(context, await serveStill(context));
  const block = character.perform([{ type: 'head', id: 'nod', stroke: 0.2, end: 0.5, typo: 1 }]);
  const stroke = block.reached('nod:stroke');
  const { start, end, warnings } = await block.accepted;
  assert.deepEqual(warnings.map(({ path }) => path), ['/0/typo']);
  assert.equal((await stroke - start).toFixed(3), '0.200');
  assert.deepEqual(await block.ended, { t: end, interrupted: false });
  assert.equal(await block.reached('start'), start);
  await assert.rejects(block.reached('nod:typo'), { code: 'missed' });
});

test('a refusal rejects with its paths, and later replies stay in step', patient, async (context) => {
  const character = join(context, await serveStill(context));
  const bad = character.perform(blink(1, { composition: 'APEND' }));
  character.perform('{"not JSON, and never awaited');
  character.stop('nothing');
  character.stop();
  const notBlock = character.perform('{"Type": "STOP"}');
  const good = character.perform(blink(HOUR, { id: 7 }));
  for (const promise of [bad.accepted, bad.ended, bad.reached('start')]) {
    const { code, issues } = await promise.catch((error) => error);
    assert.deepEqual([code, issues[0].path], ['refused', '/composition']);
  }
  await assert.rejects(notBlock.accepted, { code: 'refused' });
  assert.equal((await good.accepted).id, '7');
  await assert.rejects(character.stop('nothing'), { code: 'refused' });
  await assert.rejects(character.wear('nothing'), { code: 'refused' });
});

test('an interruption ends a block, and rejects the points still to come', patient, async (context) => {
  const character = join(context, await serveStill(context));
  const running = character.perform(blink(HOUR, { id: 'running' }));
  const queued = character.perform(blink(1, { composition: 'APPEND' }));
  await character.stop('running');
  assert.equal((await running.ended).interrupted, true);
  await assert.rejects(running.reached('end'), { code: 'interrupted' });
  assert.equal(await outcome(character, queued.ended), 'pending');
  await character.stop();
  await assert.rejects(queued.reached('start'), { code: 'interrupted' });
});

test('blocks that share an id are told apart', patient, async (context) => {
  const character = join(context, await serveStill(context));
  const perform = (end, composition) => character.perform(blink(end, { id: 'same', composition }));
  const long = perform(HOUR, 'MERGE');
  const soon = perform(HOUR, 'APPEND');
  const late = perform(HOUR, 'APPEND');
  const short = character.perform({ id: 'same', data: [{ type: 'blink', id: 'lids', end: 0.1 }] });
  assert.equal(await short.reached('lids:end'), (await short.accepted).end);
  assert.equal((await short.ended).interrupted, false);
  assert.equal(await outcome(character, long.ended), 'pending');

  const replacing = perform(1.5 * HOUR, 'REPLACE');
  assert.equal(await replacing.reached('start'), (await replacing.accepted).start);
  assert.equal((await long.ended).interrupted, true);
  assert.equal((await soon.ended).interrupted, true);
  assert.equal(await outcome(character, Promise.race([late.ended, replacing.ended])), 'pending');
});

test("with events, others' blocks are reported and never taken for our own", patient, async (context) => {
  const daemon = await serveStill(context);
  const [ours, theirs] = [join(context, daemon, { events: true }), join(context, daemon)];
  const heard = [];
  ours.on('block', (block) => heard.push(block));
  await ours.list();
  const ROUNDS = 50;
  const allHeard = next(ours, 'block', () => heard.length === 2 * ROUNDS);
  for (let round = 0; round < ROUNDS; round++) {
    const id = round % 2 ? 'same' : undefined;
    theirs.perform(blink(2 * HOUR, { id }));
    const { start, end } = await ours.perform(blink(HOUR, { id })).accepted;
    assert.equal(Math.round(end - start), HOUR);
  }
  await allHeard;
  await theirs.stop();
  for (const block of heard) assert.equal((await block.ended).interrupted, true);
});

test('frames come for the named character, and not with fps 0', patient, async (context) => {
  const daemon = await serveStill(context);
  const name = 'Zoë & co?';
  const [watcher, sender] = [30, 0].map((fps) => join(context, daemon, { character: name, fps }));
  sender.perform({ type: 'faceLexeme', lexeme: 'JAW_DROP', attackPeak: 0.1, end: HOUR });
  while (!(watcher.pose()?.weights.jawOpen > 0.1)) await next(watcher, 'frame');
  assert.ok((await sender.list()).characters.some((character) => character.name === name));
  assert.deepEqual([sender.rig, sender.pose()], [undefined, undefined]);
});

test('nothing hangs without the daemon, and frames resume on its new clock', patient, async (context) => {
  const daemon = await serveStill(context);
  const character = join(context, daemon, { events: true });
  await next(character, 'frame', ({ t }) => t > 1);
  await Promise.allSettled([character.perform(blink(HOUR)).ended, next(character, 'status'), daemon.quit()]);
  assert.equal(character.status, 'reconnecting');
  await assert.rejects(character.perform(blink(1)).ended, { code: 'disconnected' });
  await assert.rejects(character.list(), { code: 'disconnected' });

  const firstFrame = next(character, 'frame').then((frame) => [frame.t, character.pose().t]);
  await daemon.restart();
  const [sent, shown] = await firstFrame;
  assert.ok(Math.abs(shown - sent) < 0.5, `${shown} is on the old clock`);
  const heard = next(character, 'block');
  assert.equal((await character.perform(blink(0.1)).ended).interrupted, false);
  await heard;
});

test('closing rejects what is pending and what comes after', patient, async (context) => {
  const character = join(context, await serveStill(context));
  const block = character.perform(blink(HOUR));
  await block.accepted;
  character.close();
  assert.equal(character.status, 'closed');
  await assert.rejects(block.ended, { code: 'disconnected' });
  await assert.rejects(character.stop(), { code: 'disconnected' });
});

test('a peer that stays silent is given up on', patient, async (context) => {
  const mute = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  context.after(() => mute.close());
  await once(mute, 'listening');
  const beat = context.mock.method(globalThis, 'setInterval');
  const character = join(context, { url: `ws://127.0.0.1:${mute.address().port}` });
  const block = character.perform(blink(1));
  await once(mute, 'connection');
  for (let count = 0; count < 4; count++) beat.mock.calls[0].arguments[0]();
  assert.equal(character.status, 'reconnecting');
  await assert.rejects(block.accepted, { code: 'disconnected' });
});

test('an avatar option that is refused is reported, and the connection goes on', patient, async (context) => {
  const character = join(context, await serveStill(context), { avatar: 'nobody' });
  const [error, rig] = await Promise.all([next(character, 'error'), next(character, 'rig')]);
  assert.deepEqual([error.code, rig.avatar.name], ['refused', 'builtin']);
});

test('the chosen avatar is worn again after a restart', patient, async (context) => {
  const daemon = await serveStill(context, ['--avatar', avatarPath('bare.vrm')]);
  const character = join(context, daemon);
  const block = character.perform(blink(HOUR));
  await character.wear('builtin');
  assert.equal(character.rig.avatar.name, 'builtin');
  assert.equal((await block.ended).interrupted, true);

  await daemon.quit();
  const reopened = next(character, 'status', isOpen);
  await daemon.restart();
  await reopened;
  assert.deepEqual((await character.list()).characters, [{ name: 'default', avatar: 'builtin' }]);
});

test('frames come in binary, are acknowledged, and match JSON ones', patient, async (context) => {
  const daemon = await serveStill(context, ['--send-token', 'a+b', '--fps', '20']);
  const kinds = new Set();
  class Spy extends WebSocket {
    constructor(url) {
      super(url).on('message', (_, isBinary) => kinds.add(isBinary));
    }
  }
  const binary = join(context, daemon, { token: 'a+b', WebSocket: Spy });
  const plain = join(context, { url: `${daemon.url}/?token=a%2Bb` }, { format: 'json' });
  const { start } = await binary.perform({ type: 'gaze', target: 'LEFT', ready: 0.5, end: HOUR }).accepted;
  const isLate = ({ t }) => t > start + 1.5;
  const [ours, theirs] = await Promise.all([binary, plain].map((each) => next(each, 'frame', isLate)));
  assert.ok(kinds.has(true) && ours.joints.head[1] > 0.1);
  for (const [name, rotation] of Object.entries(theirs.joints)) {
    rotation.forEach((part, axis) => assert.ok(Math.abs(part - ours.joints[name][axis]) < 2e-4, name));
  }
});

test("the hips' offset is the same in binary frames as in JSON ones", patient, async (context) => {
  const daemon = await serve(context);
  const [binary, plain] = ['binary', 'json'].map((format) => join(context, daemon, { format }));
  const seen = new Map();
  binary.on('frame', ({ t, hips }) => seen.set(t.toFixed(4), hips));
  const pairs = [];
  plain.on('frame', ({ t, hips }) => hips && Math.hypot(...hips) > 5e-4 && pairs.push([t.toFixed(4), hips]));
  await next(plain, 'frame', () => pairs.some(([t]) => seen.has(t)));
  const [t, hips] = pairs.find(([time]) => seen.has(time));
  assert.ok(Math.hypot(...hips.map((part, axis) => part - seen.get(t)[axis])) < 2e-4, `${seen.get(t)}`);
});

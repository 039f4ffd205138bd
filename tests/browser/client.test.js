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

test("two blocks with one id and one behaviour id each get their own points", patient, async (context) => {
  const character = join(context, await serveStill(context));
  const nod = (stroke, end) => ({ id: 'same', data: [{ type: 'head', id: 'nod', stroke, end }] });
  const [slow, quick] = [nod(HOUR, 2 * HOUR), nod(0.1, HOUR)].map((block) => character.perform(block));
  const slowStroke = slow.reached('nod:stroke');
  assert.equal(((await quick.reached('nod:stroke')) - (await quick.accepted).start).toFixed(3), '0.100');
  assert.equal(await outcome(character, slowStroke), 'pending');
  assert.deepEqual([quick.handle - slow.handle, quick.composition], [1, 'MERGE']);

  await character.stop(quick);
  assert.equal((await quick.ended).interrupted, true);
  assert.equal(await outcome(character, slow.ended), 'pending');
  for (const over of [quick, { handle: quick.handle }, {}]) {
    await assert.rejects(character.stop(over), { code: 'refused' });
  }
  assert.equal(await outcome(character, slow.ended), 'pending');
});

test('a block can be stopped before it is accepted, and requests keep order', patient, async (context) => {
  const character = join(context, await serveStill(context));
  const [kept, stopped] = [1, 2].map(() => character.perform(blink(HOUR, { id: 'same' })));
  const refused = character.stop(character.perform(blink(1, { composition: 'APEND' })));
  character.stop(stopped);
  assert.deepEqual((await character.query()).blocks.map(({ handle }) => handle), [kept.handle]);
  await assert.rejects(refused, { code: 'refused' });
});

test("two clients' streams with one id each get their own chunks and end", patient, async (context) => {
  const daemon = await serveStill(context);
  const sent = [];
  class Spy extends WebSocket {
    send(text) {
      sent.push(JSON.parse(text).type);
      super.send(text);
    }
  }
  const [ours, theirs] = [Spy, WebSocket].map((each) => join(context, daemon, { fps: 0, WebSocket: each }));
  const open = (character) => character.stream({ silent: true }, { id: 'same' });
  const first = open(theirs);
  await first.accepted;
  const second = open(ours);
  await second.end({ words: [{ value: 'ours', start: 0, end: 0.1 }] });
  await first.end({ words: [{ value: 'theirs', start: 0, end: 0.1 }] });
  assert.ok((await first.reached('line:theirs')) < (await second.reached('line:ours')));
  await assert.rejects(first.reached('line:ours'), { code: 'missed' });
  assert.deepEqual([(await second.ended).interrupted, second.composition], [false, 'APPEND']);
  assert.deepEqual(sent, [undefined, 'chunk', 'chunk']);
});

test("another's block with our id, cut by our stop, does not end ours", patient, async (context) => {
  const daemon = await serveStill(context);
  const [ours, theirs] = [join(context, daemon), join(context, daemon)];
  const words = [{ value: 'one', start: 0, end: HOUR }];
  const speech = theirs.speak({ words }, { id: 'same' });
  await speech.reached('line:one');
  const own = ours.perform(blink(HOUR, { id: 'same' }));
  assert.equal((await ours.stop({ handle: speech.handle })).heard, 'one');
  assert.equal((await speech.ended).interrupted, true);
  assert.equal(await outcome(ours, own.ended), 'pending');
});

test("a query gives the character's state, whoever set it", patient, async (context) => {
  const daemon = await serveStill(context);
  const [asker, sender] = [join(context, daemon), join(context, daemon)];
  sender.target('door', [1, 1.5, 2]);
  const fear = { type: 'faceShift', emotion: 'FEAR', end: 0.1 };
  const shifts = [{ type: 'gesture', config: { dominant: 'LEFT' } }, fear];
  await sender.perform(shifts).ended;
  await sender.state('thinking', 0.5).ended;
  const block = sender.perform(blink(HOUR, { id: 'long', composition: 'REPLACE' }));
  const [{ handle, start, end }] = await Promise.all([block.accepted, block.reached('start')]);
  const { t, shifts: inForce, ...status } = await asker.query();
  assert.deepEqual([t >= start, inForce.map(({ emotion }) => emotion)], [true, ['FEAR']]);
  assert.deepEqual(status, {
    avatar: 'builtin',
    state: 'thinking',
    life: 0.5,
    expressivity: 0,
    dominant: 'LEFT',
    targets: [{ name: 'door', position: [1, 1.5, 2] }],
    blocks: [{ id: 'long', handle, composition: 'REPLACE', start, end, running: true }],
    blockCount: 1,
  });
});

test("another's change of avatar is not taken for a reply", patient, async (context) => {
  const daemon = await serveStill(context, ['--avatar', avatarPath('bare.vrm')]);
  const [ours, theirs] = [join(context, daemon), join(context, daemon)];
  await next(ours, 'rig');
  for (const name of ['builtin', 'bare', 'builtin', 'bare']) {
    const [, { avatars }] = await Promise.all([theirs.wear(name), ours.list()]);
    assert.deepEqual(avatars, ['bare', 'builtin']);
  }
  assert.equal('tag' in theirs.rig, false);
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

test('with settings and outlines, it knows what was there before it came', patient, async (context) => {
  const daemon = await serveStill(context);
  const data = [{ type: 'state', state: 'thinking' }, { type: 'wait', end: HOUR }];
  await daemon.post(JSON.stringify({ id: 'old', data }));
  const [plain, character] = [{ events: true }, { settings: true, outlines: true }].map((options) =>
    join(context, daemon, options));
  const firstOfPlain = next(plain, 'block');
  const outline = await new Promise((resolve) => character.on('block', (old) => old.on('outline', resolve)));
  const { id, behaviours } = outline;
  assert.deepEqual([id, behaviours[0].type, character.settings.state], ['old', 'state', 'thinking']);
  plain.perform(blink(1, { id: 'new' }));
  assert.equal((await (await firstOfPlain).accepted).id, 'new');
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

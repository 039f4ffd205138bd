// What clients see of a running daemon.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { endOf, inProject, isFrame, patient, render, serve, watch } from '../support.js';

const smile = { type: 'face', lexeme: 'LIP_CORNER_PULLER', shift: true, end: 0.1 };
const isSmiling = (message) => message.weights?.mouthSmileLeft === 1;
const block = (id, seconds, more = {}) => ({ id, data: [{ type: 'gaze', end: seconds }], ...more });

test("the README's message, typed into wscat, moves the face and body that a second client watches", patient, async (t) => {
  const daemon = await serve(t);
  const watcher = await daemon.connect();
  const rig = await watcher.ask({ type: 'subscribe', events: true });
  assert.equal(rig.weights.indexOf('tongueOut'), 51);
  const rest = await watcher.next();

  const [, message] = readFileSync(inProject('README.md'), 'utf8').match(/^(\{"type":"behaviours".*)$/m);
  const wscat = spawn(inProject('node_modules/.bin/wscat'), ['-c', daemon.url, '-x', message, '-w', '100']);
  t.after(() => wscat.kill());
  const printed = watch(wscat.stdout);
  await printed.until(/"sync":"end"/);
  assert.match(printed.text, /"type":"accepted".*"warnings":\[\]/);
  assert.doesNotMatch(printed.text, /"frame"/);

  const frames = (await watcher.until(endOf(JSON.parse(message).id))).filter(isFrame);
  assert.ok(frames.some(({ weights }) => weights.mouthSmileLeft > 0.4));
  assert.ok(frames.some(({ weights }) => weights.jawOpen > 0.2));
  assert.ok(frames.some(({ joints }) => Math.abs(joints.rightLowerArm[3] - rest.joints.rightLowerArm[3]) > 0.2));
  for (const { seq, t: time } of frames) assert.ok(Math.abs(time - seq / 60) < 1e-6);
});

test('the daemon streams exactly what render prints for the same arrival', patient, async (t) => {
  const client = await (await serve(t, ['--seed', '7'])).connect();
  const hello = JSON.parse(readFileSync(inProject('examples/hello.json'), 'utf8'));
  await client.ask({ type: 'subscribe' });
  const accepted = await client.ask(hello);
  const live = await client.until(endOf('hello'));

  const offline = render({ ...hello, at: accepted.start }, '--seed', '7');
  assert.deepEqual(offline.ofType('accepted'), [accepted]);
  assert.deepEqual(offline.ofType('progress'), live.filter((message) => !isFrame(message)));
  assert.ok(live.some(isFrame));
  for (const frame of live.filter(isFrame)) assert.deepEqual(frame, offline.ofType('frame')[frame.seq]);
});

test('each subscriber has its own rate, and may change it or leave', patient, async (t) => {
  const daemon = await serve(t, ['--fps', '50']);
  const rates = [undefined, 24, 29.97, 144, 144];
  await Promise.all(
    rates.map(async (fps) => {
      const client = await daemon.connect();
      for (const rate of [fps, 100]) {
        assert.equal((await client.ask({ type: 'subscribe', fps: rate })).type, 'rig');
        for (let count = 0, last = -1; count < 8; count++) {
          const { seq, t: time } = await client.next();
          assert.ok(seq > last && Math.abs(time - seq / (rate ?? 50)) < 1e-5);
          last = seq;
        }
      }
      client.send({ type: 'unsubscribe' });
      await client.drain();
      client.send(block('quiet', 0.1, { composition: 'MERGE' }));
      assert.deepEqual((await client.until(endOf('quiet'))).filter(isFrame), []);
    }),
  );
});

test('after a pause the clock is still on time, with no burst of old frames', patient, async (t) => {
  const daemon = await serve(t);
  const client = await daemon.connect();
  await client.ask({ type: 'subscribe' });
  let last = await client.next();
  daemon.child.kill('SIGSTOP');
  await new Promise((resolve) => setTimeout(resolve, 1000));
  daemon.child.kill('SIGCONT');
  await client.until((frame) => {
    const jumped = frame.seq - last.seq > 20;
    last = frame;
    return jumped;
  });
});

test('characters are separate, and blocks, shifts and dominance outlive their sender', patient, async (t) => {
  const daemon = await serve(t, ['--no-idle']);
  const sender = await daemon.connect('/characters/Zo%C3%AB?any=query');
  await sender.ask([smile, { type: 'gesture', config: { dominant: 'LEFT' } }]);
  const { end } = await sender.ask(block('long', 1000));
  sender.socket.terminate();

  const heir = await daemon.connect('/characters/Zo%C3%AB');
  assert.equal((await heir.ask(block('next', 1, { composition: 'APPEND' }))).start, end);
  await heir.ask({ type: 'subscribe' });
  const { joints } = await heir.first(isSmiling);
  await heir.ask({ type: 'gesture', handshape: 'FIST', shift: true, attackPeak: 0.2 });
  const fist = await heir.first((frame) => frame.joints?.leftIndexProximal?.[3] < 0.8);
  assert.deepEqual(fist.joints.rightIndexProximal, joints.rightIndexProximal);

  const stranger = await daemon.connect('/');
  await stranger.ask({ type: 'subscribe' });
  assert.deepEqual((await stranger.next()).weights, {});
  await (await daemon.connect('/characters/default')).ask(smile);
  await stranger.first(isSmiling);
});

test('progress goes to the sender and to subscribers that ask for events', patient, async (t) => {
  const daemon = await serve(t);
  const [sender, stopper, follower, viewer] = await Promise.all([1, 2, 3, 4].map(() => daemon.connect()));
  await follower.ask({ type: 'subscribe', events: true, fps: 1 });
  await viewer.ask({ type: 'subscribe', fps: 1 });
  sender.send({ id: 'a', data: [{ type: 'blink', id: 'b', end: 1000 }] });
  const told = await sender.until(({ sync }) => sync === 'b:start');
  stopper.send({ type: 'stop' });
  told.push(...(await sender.until(endOf('a'))));

  assert.deepEqual(told.map(({ type, sync }) => sync ?? type), ['accepted', 'start', 'b:start', 'end']);
  assert.equal(told.at(-1).interrupted, true);
  const heardBy = async (client) => (await client.drain()).filter((message) => !isFrame(message));
  assert.deepEqual(await heardBy(follower), told);
  assert.deepEqual(await heardBy(viewer), []);
  assert.deepEqual(await heardBy(stopper), []);
});

test('with many senders at once, every block ends exactly once', patient, async (t) => {
  const daemon = await serve(t);
  const compositions = ['MERGE', 'APPEND', 'REPLACE'];
  const senders = await Promise.all(Array.from({ length: 20 }, () => daemon.connect()));
  await Promise.all(
    senders.map(async (sender, number) => {
      const ids = Array.from({ length: 30 }, (_, i) => `${number}.${i}`);
      ids.forEach((id, i) => sender.send(block(id, 0.002 * i, { composition: compositions[(i + number) % 3] })));
      const ended = [];
      await sender.until(({ id, sync }) => sync === 'end' && ended.push(id) === ids.length);
      assert.deepEqual(ended.sort(), ids.sort());
      assert.deepEqual(await sender.drain(), []);
    }),
  );
});

test('bad input gets an error and disturbs neither what is playing nor the next message', patient, async (t) => {
  const client = await (await serve(t, ['--no-idle'])).connect();
  await client.ask({ type: 'subscribe' });
  await client.ask({ id: 'held', data: [{ ...smile, shift: false, attackPeak: 0.1, relax: 999, end: 1000 }] });
  const before = await client.first(isSmiling);

  const replace = (data) => JSON.stringify({ composition: 'REPLACE', data });
  const cases = [
    ['', /empty/],
    ['smile please', /line 1, column 1/],
    [replace([smile]).slice(0, -5), /ends before/],
    [replace([{ type: 'gaze', end: 1e308 }]), /limits/],
    [replace([{ type: 'gaze', start: 2, end: 1 }]), /before the start/],
    [replace([{ type: 'face', lexeme: ['<b>\n'] }]), /unknown lexeme "<b>\n"/],
    [replace(true), /array/],
    ['['.repeat(100_000), /limit of 32/],
    [' '.repeat(5_000_000), /limit of 4194304 bytes/],
    [Buffer.from(replace([])), /binary/, { binary: true }],
    [Buffer.from('{"type":"stop","id":"\xff"}', 'latin1'), /not UTF-8/, { binary: false }],
    ['{"type":"stop","id":"nobody"}', /no running or queued block/],
    ['{"type":"subscribe","format":"xml"}', /unknown format/],
  ];
  for (const [text, cause, options] of cases) {
    client.socket.send(text, options);
    const reply = await client.first((message) => !isFrame(message));
    assert.equal(reply.type, 'error');
    assert.match(reply.errors[0].message, cause);
    const { weights, joints } = await client.next();
    assert.deepEqual({ weights, joints }, { weights: before.weights, joints: before.joints });
  }
  assert.equal((await client.ask(block('fine', 1))).type, 'accepted');
});

test('what is wrong with a message that is carried out anyway comes back as a warning', patient, async (t) => {
  const client = await (await serve(t)).connect();
  assert.deepEqual((await client.ask(block('early', 1, { at: 5 }))).warnings.map(({ path }) => path), ['/at']);
  const reply = await client.ask({ type: 'subscribe', fsp: 30 });
  assert.equal(reply.type, 'warning');
  assert.match(reply.warnings[0].message, /nearest is "fps"/);
  await client.first(({ type }) => type === 'rig');
});

for (const signal of ['SIGINT', 'SIGTERM']) {
  test(`${signal} ends every block and then closes every connection with 1001`, patient, async (t) => {
    const daemon = await serve(t);
    const [sender, watcher, idler] = await Promise.all([1, 2, 3].map(() => daemon.connect()));
    await watcher.ask({ type: 'subscribe' });
    await sender.ask(block('running', 1000));
    await sender.ask(block('queued', 1, { composition: 'APPEND' }));
    daemon.child.kill(signal);
    assert.equal((await sender.first(endOf('running'))).interrupted, true);
    assert.equal((await sender.first(endOf('queued'))).interrupted, true);
    assert.deepEqual(await Promise.all([sender.closed, watcher.closed, idler.closed]), [1001, 1001, 1001]);
    await daemon.exited;
  });
}

test('clients that are still sending at shutdown get the end of every accepted block, and 1001', patient, async (t) => {
  const daemon = await serve(t);
  const clients = await Promise.all(Array.from({ length: 6 }, () => daemon.connect()));
  const open = clients.map(() => 0);
  clients.forEach(({ socket }, index) =>
    socket.on('message', (data) => (open[index] += /"accepted"/.test(data) - /"sync":"end"/.test(data))),
  );
  const burst = () => clients.forEach((client) => [1, 2, 3, 4].forEach(() => client.send(block('b', 9, { composition: 'APPEND' }))));
  const timer = setInterval(burst, 1);
  t.after(() => clearInterval(timer));
  await clients[0].first(({ start }) => start > 2000);
  daemon.child.kill('SIGTERM');
  assert.deepEqual(await Promise.all(clients.map(({ closed }) => closed)), clients.map(() => 1001));
  assert.deepEqual(open, clients.map(() => 0));
  await daemon.exited;
});

test('a client that never answers cannot hold up the shutdown', patient, async (t) => {
  const daemon = await serve(t);
  (await daemon.connect()).socket.pause();
  daemon.child.kill('SIGINT');
  await once(daemon.child, 'close');
});

// Listening, framing and back-pressure, where libwebsockets' defaults would go wrong quietly.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { test } from 'node:test';
import { endOf, isFrame, patient, run, serve } from '../support.js';

/** The kernel's own record of what listens on a port, as hexadecimal addresses. */
function listeners(port) {
  const suffix = `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  return ['tcp', 'tcp6']
    .flatMap((table) => readFileSync(`/proc/net/${table}`, 'utf8').split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local, , state]) => state === '0A' && local.endsWith(suffix))
    .map(([, local]) => local.slice(0, -suffix.length));
}

test('the daemon listens on loopback alone, or on the one address that it is given', patient, async (t) => {
  const cases = [[[], '0100007F'], [['--host', 'localhost'], '0100007F'], [['--host', '127.0.0.2'], '0200007F']];
  for (const [flags, address] of cases) {
    const daemon = await serve(t, flags);
    assert.deepEqual(listeners(daemon.port), [address]);
    assert.equal((await (await daemon.connect()).ask([])).type, 'accepted');
  }
});

test('the daemon says so when the port is taken, and can take it again once it is free', patient, async (t) => {
  const first = await serve(t);
  const { status, stdout, stderr } = run(['serve', '--port', `${first.port}`]);
  assert.deepEqual({ status, stdout }, { status: 1, stdout: '' });
  assert.match(stderr, new RegExp(`port ${first.port}: the port is already in use`));

  await first.connect();
  first.child.kill('SIGTERM');
  await first.exited;
  assert.equal((await serve(t, ['--port', `${first.port}`])).port, first.port);
});

test('an unknown path is refused with a status, and an unknown subprotocol harms nobody', patient, async (t) => {
  const daemon = await serve(t);
  for (const path of ['/character/anna', '/characters/', '/characters/a/b', `/characters/${'n'.repeat(500)}`]) {
    await assert.rejects(daemon.connect(path), /404/);
  }
  await assert.rejects(daemon.connect('/', ['unheard-of']));
  assert.equal((await (await daemon.connect()).ask([])).type, 'accepted');
});

test('a message is put together from any pieces, and half of one is forgotten', patient, async (t) => {
  const daemon = await serve(t);
  const quitter = await daemon.connect();
  quitter.socket.send('{"type":"stop"', { fin: false }, () => quitter.socket.terminate());

  const client = await daemon.connect();
  const bytes = Buffer.from(JSON.stringify({ id: 'é😀', data: Array(5000).fill({ type: 'blink', end: 0 }) }));
  for (const [from, to] of [[0, 8], [8, 8], [8, 11], [11, 50_000]]) {
    client.socket.send(bytes.subarray(from, to), { binary: false, fin: false });
    client.socket.ping();
  }
  client.socket.send(bytes.subarray(50_000), { binary: false, fin: true });
  const { id, warnings } = await client.next();
  assert.deepEqual({ id, warnings }, { id: 'é😀', warnings: [] });
});

/** Each of these gets back about 30 kB of warnings. */
const noisy = (id) => ({ id, data: Array(100).fill({ type: 'blink', end: 0, ['k'.repeat(60)]: 1 }) });

test('a stalled reader loses no reply, and is spared the frames that it could not take', patient, async (t) => {
  const daemon = await serve(t);
  const [stalled, healthy] = await Promise.all([daemon.connect(), daemon.connect()]);
  await healthy.ask({ type: 'subscribe', events: true });
  await stalled.ask({ type: 'subscribe' });
  stalled.socket.pause();
  const count = 900;
  for (let i = 0; i < count; i++) stalled.send(noisy(`n${i}`));
  const { t: filled } = await healthy.first(endOf(`n${count - 1}`));
  const { t: resumed } = await healthy.first(({ t: time }) => time > filled + 0.5);

  stalled.socket.resume();
  const seen = await stalled.until(({ t: time }) => time > resumed);
  assert.equal(seen.filter(({ type }) => type === 'accepted').length, count);
  assert.equal(seen.filter(({ sync }) => sync === 'end').length, count);
  assert.deepEqual(seen.filter((message) => isFrame(message) && message.t > filled && message.t < resumed), []);
});

test('a client that only ever writes is told so and dropped, and the others carry on', patient, async (t) => {
  const daemon = await serve(t);
  const [deaf, healthy] = await Promise.all([daemon.connect(), daemon.connect()]);
  deaf.socket.pause();
  for (let i = 0; i < 2500; i++) deaf.send(noisy('n'));
  await daemon.errors.until(/event=refused limit=max-unread-bytes/);
  deaf.socket.resume();
  const { errors } = await deaf.first(({ type }) => type === 'error');
  assert.match(errors[0].message, /past the limit of 33554432 bytes of replies unread/);
  assert.equal(await deaf.closed, 1008);
  assert.equal((await healthy.ask([])).type, 'accepted');
});

test('out of descriptors, the daemon serves its clients and accepts waiting ones later', patient, async (t) => {
  const daemon = await serve(t, [], ['prlimit', '--nofile=64']);
  const client = await daemon.connect();
  const crowd = Array.from({ length: 100 }, () => connect(daemon.port, '127.0.0.1').on('error', () => {}));
  await Promise.all(crowd.map((socket) => once(socket, 'connect')));
  client.send({ type: 'blink', id: 'b' });
  await client.first(endOf('b'));
  const latecomer = daemon.connect();
  for (const socket of crowd) socket.destroy();
  assert.equal((await (await latecomer).ask([])).type, 'accepted');
  assert.equal(daemon.errors.text.match(/event=not_accepting/g).length < 10, true);
});

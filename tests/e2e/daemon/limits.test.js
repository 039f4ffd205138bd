// Each limit: the refusal names it, nothing is left stuck, and the others carry on.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { test } from 'node:test';
import { endOf, isFrame, isSanitized, patient, run, serve } from '../support.js';

const blinks = (count, end = 0) => Array(count).fill({ type: 'blink', end });
const queued = (end, composition = 'APPEND') => ({ composition, data: blinks(1, end) });
const causeOf = (reply) => reply.errors?.[0].message ?? reply.type;

test("a message's limits can be set lower or higher, for the daemon and for files alike", patient, async (t) => {
  const flags = ['--max-message-bytes', '5000000', '--max-nesting', '40', '--max-behaviours', '3'];
  const client = await (await serve(t, flags)).connect();
  const nested = (depth) => `{"data":[],"gloss":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`;
  const cases = [
    ['[]'.padEnd(5_000_000), /accepted|1 of 1/],
    ['['.padEnd(5_000_000) + ']', /limit of 5000000 bytes/],
    [nested(40), /accepted|1 of 1/],
    [nested(41), /limit of 40 levels/],
    [JSON.stringify(blinks(3)), /accepted|1 of 1/],
    [JSON.stringify(blinks(4)), /limit of 3 behaviours/],
  ];
  for (const [text, answer] of cases) {
    assert.match(causeOf(await client.ask(text)), answer);
    assert.match(run(['check', ...flags, '-'], text).stdout, answer);
  }
  assert.match(run(['serve', '--max-queue', '0']).stderr, /--max-queue takes a whole number from 1 to/);
});

test('a full queue refuses more, but can still be replaced or stopped', patient, async (t) => {
  const daemon = await serve(t, ['--max-queue', '3', '--max-horizon', '1000']);
  const [client, other] = [await daemon.connect(), await daemon.connect('/characters/other')];
  const answers = async (...messages) => {
    const causes = [];
    for (const message of messages) causes.push(causeOf(await client.ask(message)));
    return causes.join('\n');
  };
  assert.match(await answers(queued(600), queued(600), queued(600, 'MERGE')), /^accepted\n.*limit of 1000 seconds .*--max-horizon\)\naccepted$/);
  assert.match(await answers(queued(1), queued(1), queued(1, 'MERGE')), /^accepted(\n.*limit of 3 blocks.*--max-queue\)){2}$/);
  assert.equal((await other.ask(queued(1))).type, 'accepted');
  assert.match(await answers(queued(1001, 'REPLACE'), queued(900, 'REPLACE'), queued(1)), /horizon\)\naccepted\naccepted$/);
  const metrics = await daemon.metrics();
  assert.deepEqual(['queue', 'horizon'].map((name) => metrics[`bmld_refusals_total{limit="max-${name}"}`]), [2, 2]);
});

test('a flood is refused message by message, in order, and only on its own connection', patient, async (t) => {
  const daemon = await serve(t, ['--max-rate', '2']);
  const [flooder, other] = [await daemon.connect(), await daemon.connect()];
  const ids = Array.from({ length: 2000 }, (_, index) => `m${index}`);
  for (const id of ids) flooder.send({ id, data: [] });
  flooder.send({ type: 'ping' });
  const replies = (await flooder.until(({ type }) => type === 'pong')).filter(({ type }) => type === 'accepted' || type === 'error');
  assert.deepEqual(replies.map(({ id }) => id), ids);
  assert.ok(replies.slice(0, 20).every(({ type }) => type === 'accepted'));
  assert.match(causeOf(replies.findLast(({ errors }) => errors)), /limit of 2 messages a second/);
  assert.equal((await other.ask([])).type, 'accepted');
  assert.ok(daemon.errors.text.split('\n').length < 1000);

  while ((await daemon.post('[]')).status !== 429);
  assert.equal((await daemon.post('[]', '/characters/other')).status, 200);
});

test('messages that are sent just before closing are all carried out, long and short, in order', patient, async (t) => {
  const daemon = await serve(t);
  const [sender, watcher] = [await daemon.connect(), await daemon.connect()];
  await watcher.ask({ type: 'subscribe', events: true, fps: 1 });
  const ids = Array.from({ length: 1500 }, (_, index) => `m${index}`);
  ids.forEach((id, index) => sender.send(JSON.stringify({ id, data: [] }).padEnd(index % 7 ? 0 : 20_000)));
  sender.socket.close();
  const seen = await watcher.until(endOf(ids.at(-1)));
  assert.deepEqual(seen.filter(({ type }) => type === 'accepted').map(({ id }) => id), ids);
});

test('messages are carried out even if their sender disconnects without reading', patient, async (t) => {
  const daemon = await serve(t);
  const [sender, watcher] = [await daemon.connect(), await daemon.connect()];
  await watcher.ask({ type: 'subscribe', events: true, fps: 1 });
  const socket = sender.socket._socket;
  // The frames go in one write, with masks of zeros, since data sent after a pause can be lost to the reset.
  const texts = Array.from({ length: 800 }, (_, id) => Buffer.from(JSON.stringify({ id, data: [] })));
  const frames = texts.flatMap((text) => [Buffer.from([0x81, 0x80 | text.length, 0, 0, 0, 0]), text]);
  socket.write(Buffer.concat(frames), () => socket.destroy());
  const seen = await watcher.until(endOf('799'));
  assert.equal(seen.filter(({ type }) => type === 'accepted').length, 800);
});

test('one client gets at most half of the memory, and others can still allocate', patient, async (t) => {
  const daemon = await serve(t, ['--max-memory-bytes', '4000000']);
  const [hoarder, modest, uploader] = await Promise.all(['a', 'b', 'c'].map((name) => daemon.connect(`/characters/${name}`)));
  let reply;
  do reply = await hoarder.ask(blinks(50, 3600));
  while (reply.type === 'accepted');
  assert.match(causeOf(reply), /limit of 4000000 bytes shared/);
  const { bmld_held_bytes: held } = await daemon.metrics();
  assert.ok(held > 1_800_000 && held < 2_100_000, `${held}`);
  assert.equal((await modest.ask(blinks(200, 3600))).type, 'accepted');
  assert.match(causeOf(await uploader.ask('[]'.padEnd(3_000_000))), /limit of 4000000 bytes shared/);

  for (const client of [hoarder, modest]) client.send({ type: 'stop' });
  await daemon.metricsUntil((metrics) => metrics.bmld_held_bytes === 0);
  assert.equal((await hoarder.ask(blinks(50, 3600))).type, 'accepted');
});

const skip = isSanitized() && 'sanitizers reserve terabytes of addresses';

test('the usual limits hold in 1 GiB and a minute of processor time', { ...patient, skip }, async (t) => {
  const daemon = await serve(t, [], ['prlimit', `--as=${2 ** 30}`, '--cpu=60']);
  const join = (name) => daemon.connect(`/characters/${name}`, [], { generateMask: (mask) => mask.fill(0) });
  const longest = 4 * 2 ** 20;
  const client = await join('a');
  const cases = [
    ['['.repeat(longest), /limit of 32 levels/],
    [`[${'0,'.repeat(longest / 2 - 2)}0]`, /limit of 20000 behaviours/],
    [' '.repeat(10 * longest), /limit of 4194304 bytes/],
    [JSON.stringify({ type: 'speech', text: 'a'.repeat(longest - 99), speed: 1000 }), /limit of 268435456 bytes shared/],
  ];
  for (const [text, cause] of cases) assert.match(causeOf(await client.ask(text)), cause);

  const unfinished = Buffer.alloc(longest, ' ');
  const uploaders = await Promise.all(Array.from({ length: 100 }, () => join('uploader')));
  await Promise.all(uploaders.map(({ socket }) => new Promise((resolve) => socket.send(unfinished, { binary: false, fin: false }, resolve))));
  const block = JSON.stringify(blinks(2000, 3600));
  for (const name of 'bcde') {
    const hoarder = await join(name);
    while ((await hoarder.ask(block)).type === 'accepted');
  }
  assert.equal((await (await join('modest')).ask(blinks(20))).type, 'accepted');
  const { process_resident_memory_bytes: resident, bmld_held_bytes: held } = await daemon.metrics();
  assert.ok(resident < 400 * 2 ** 20, `${resident} bytes are resident, and ${held} held`);
});

test('past the limit on connections a caller is told so, and health can still be asked', patient, async (t) => {
  const daemon = await serve(t, ['--max-connections', '2']);
  const [first] = [await daemon.connect(), await daemon.connect()];
  await assert.rejects(daemon.connect(), /503/);
  const refused = await daemon.post('[]');
  assert.deepEqual([refused.status, /limit of 2 connections/.test(await refused.text())], [503, true]);
  assert.equal(await (await fetch(`http://127.0.0.1:${daemon.port}/healthz`)).text(), 'ok\n');
  first.socket.close();
  await daemon.metricsUntil((metrics) => metrics.bmld_connections === 1);
  await daemon.connect();
});

const namesOf = async (client) => (await client.ask({ type: 'list' })).characters.map(({ name }) => name);
const SHIFT = JSON.stringify({ type: 'faceShift', emotion: 'HAPPINESS', end: 0 });

test('past the limit on characters an unused one makes room, and one in use never does', patient, async (t) => {
  const daemon = await serve(t, ['--max-characters', '4']);
  const client = await daemon.connect('/characters/watched');
  await daemon.post(JSON.stringify(queued(3600)), '/characters/busy');
  await daemon.post('{"type":"gesture","config":{"dominant":"LEFT"}}', '/characters/shifted');
  await daemon.post('[]', '/characters/plain');
  for (const [name, expected] of [['new', ['shifted', 'new']], ['newer', ['new', 'newer']]]) {
    await daemon.metricsUntil((metrics) => metrics.bmld_held_bytes < 5000 && metrics.bmld_connections < 3);
    await (await daemon.connect(`/characters/${name}`)).ask({ type: 'ping' });
    assert.deepEqual(await namesOf(client), ['watched', 'busy', ...expected]);
  }
  const refused = await daemon.connect('/characters/extra');
  assert.match(causeOf(await refused.next()), /limit of 4 characters/);
  assert.equal(await refused.closed, 1013);
  const response = await daemon.post('[]', '/characters/extra');
  assert.deepEqual([response.status, /--max-characters/.test(await response.text())], [503, true]);
});

test('an unused character is forgotten, but not one with work, a watcher or a shift', patient, async (t) => {
  const daemon = await serve(t, ['--max-unused', '1']);
  await daemon.post('[]');
  const client = await daemon.connect('/characters/watched');
  await daemon.post(JSON.stringify(queued(3600)), '/characters/busy');
  await daemon.post(SHIFT, '/characters/shifted');
  await daemon.post(JSON.stringify(queued(0.3)), '/characters/plain');
  await daemon.metricsUntil((metrics) => metrics.bmld_characters_reclaimed_total > 0);
  assert.deepEqual(await namesOf(client), ['default', 'watched', 'busy', 'shifted']);
  const watcher = await daemon.connect('/characters/shifted');
  await watcher.ask({ type: 'subscribe' });
  assert.ok((await watcher.first(isFrame)).weights.mouthSmileLeft > 0.7);
});

test('silent peers and unfinished handshakes are dropped, and one that answers pings is not', patient, async (t) => {
  const daemon = await serve(t, ['--max-silence', '2']);
  const [alive, dead] = [await daemon.connect(), await daemon.connect()];
  dead.socket.pause();
  const halves = ['', 'GET / HTTP/1.1\r\nHost: local', 'POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n[']
    .map((text) => connect(daemon.port, '127.0.0.1').on('error', () => {}).resume().on('connect', function () { this.write(text); }));
  await Promise.all(halves.map((socket) => once(socket, 'close')));
  await daemon.metricsUntil((metrics) => metrics.bmld_connections === 1 && metrics.bmld_held_bytes === 0);
  assert.equal((await alive.ask([])).type, 'accepted');
});

test("a client's text cannot forge a line of the log, and a log with no reader stops nothing", patient, async (t) => {
  const daemon = await serve(t);
  await daemon.connect(`/characters/${encodeURIComponent('" event=x \\\u0085é')}`);
  await daemon.errors.until(/^time=\S+Z event=connected peer=127.0.0.1 character="\\" event=x \\\\\\xC2\\x85\\xC3\\xA9" may=send$/m);
  daemon.child.stderr.destroy();
  for (let i = 0; i < 3; i++) assert.equal((await (await daemon.connect()).ask([])).type, 'accepted');
});

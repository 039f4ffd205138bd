// Clients that come and go, talk, stall, send bad messages and are killed, all at once.
// SOAK_SECONDS=600 is the full soak, which scripts/test-heavy runs.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { describe, it, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import WebSocket from 'ws';
import { inProject, isSanitized, patient, scratch, serve } from '../support.js';

const SECONDS = Number(process.env.SOAK_SECONDS ?? 2);
// Resident memory takes this long to level off. A shorter run leaves leaks to the tests of the heap, below.
const SECONDS_TO_JUDGE_RESIDENT_MEMORY = 180;
const FORGET_QUICKLY = ['--max-unused', '1', '--max-unused-shifted', '1'];
const SHOWS = readdirSync(inProject('examples')).filter((name) => name.endsWith('.json')).map((name) => readFileSync(inProject(`examples/${name}`), 'utf8'));

let seed = 1;
const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
const pick = (list) => list[random(list.length)];
const somewhere = () => `/characters/${pick(['default', 'shared', `c${random(50)}`, `once${random(1e9)}`])}`;

const subscription = () => JSON.stringify({ type: 'subscribe', fps: pick([1, 30, 60, 200]), format: pick(['json', 'binary']), face: pick([undefined, 'pig', 'emoji']), ack: pick([true, false]), events: true, audio: pick([true, false]) });
const NONSENSE = ['', '{', '['.repeat(5000), Buffer.alloc(300), '{"type":"ack","seq":-1}', '{"type":"stop","id":"x"}', '{"type":"list"}', '{"type":"stop"}'];

const AUDIO = Buffer.alloc(4000, 'a sound, of a kind').toString('base64');
const TALK = [
  [{ type: 'speech', id: 'line', say: 'Look over there. Now.' }, { type: 'gesture', lexeme: 'BEAT', stroke: 'line:there' }],
  [{ type: 'speech', id: 'line', stream: true, sampleRate: 16000, reportWords: true }, { type: 'gaze', target: 'door', end: 'line:end' }],
  { type: 'speech', composition: 'APPEND', sampleRate: 8000, audio: AUDIO },
  { type: 'speech', composition: 'REPLACE', say: 'Sorry?' },
  { type: 'head', start: 'line:end' },
  ...[false, false, false, true].map((last) => ({ type: 'chunk', audio: AUDIO, relative: true, words: [{ value: 'there', start: 0 }], last })),
  { type: 'target', name: 'door', position: [1, 1.5, 2] },
  { type: 'stop' },
].map((message) => JSON.stringify(message));

async function talk(socket) {
  for (let left = random(20); left > 0; left--) {
    socket.send(pick(TALK));
    await sleep(random(100));
  }
}

async function visit(daemon, act) {
  const socket = new WebSocket(daemon.url + somewhere()).on('error', () => {});
  await once(socket, 'open');
  socket.send(subscription());
  await act(socket);
  pick([() => socket.close(), () => socket.terminate(), () => socket._socket.resetAndDestroy()])();
  socket.resume();
}

const CLIENTS = {
  watch: (daemon) => visit(daemon, (socket) => (socket.send(pick(SHOWS)), sleep(random(400)))),
  talk: (daemon) => visit(daemon, talk),
  stall: (daemon, milliseconds = 600) => visit(daemon, (socket) => (socket.pause(), socket.send(pick(SHOWS)), sleep(random(milliseconds)))),
  sendNonsense: (daemon) => visit(daemon, (socket) => (Array.from({ length: 100 }, () => socket.send(pick(NONSENSE))), sleep(random(200)))),
  breakOff: (daemon) => visit(daemon, (socket) => (socket.send('['.padEnd(random(500_000)), { fin: false }), sleep(random(200)))),
  sendLong: (daemon) => visit(daemon, (socket) => (socket.send(pick(SHOWS).padEnd(random(5_000_000))), sleep(random(500)))),
  post: async (daemon) => (await (await daemon.post(pick([...SHOWS, ...TALK, ...NONSENSE]), somewhere())).text(), sleep(random(30))),
  async sendBrokenHttp(daemon) {
    const socket = connect(daemon.port, '127.0.0.1').on('error', () => {});
    socket.write(pick(['GET / HT', 'GET /faces/pig.svg HTTP/1.1\r\n\r\n', 'POST / HTTP/1.1\r\nContent-Length: 99\r\n\r\n[', '\x16\x03\x01']));
    await sleep(random(100));
    socket.destroy();
  },
};

/** Stops every block, and waits until every connection has closed and every character but `default` is forgotten. */
async function settle(daemon) {
  const { characters } = await (await daemon.post('{"type":"list"}')).json();
  for (const { name } of characters) await daemon.post('{"type":"stop"}', `/characters/${name}`);
  const metrics = await daemon.metricsUntil((now) => now.bmld_characters === 1 && now.bmld_connections === 0);
  assert.deepEqual([metrics.bmld_held_bytes, metrics.bmld_subscribers], [0, 0]);
  return metrics;
}

const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

test('the daemon stays up, and frees what its clients held', { timeout: SECONDS * 1000 + patient.timeout }, async (t) => {
  const daemon = await serve(t, FORGET_QUICKLY);
  const steady = { frames: 0, socket: new WebSocket(`${daemon.url}/characters/steady`) };
  steady.socket.on('open', () => steady.socket.send('{"type":"subscribe","format":"binary"}')).on('message', (data, isBinary) => {
    if (!isBinary) return;
    steady.last = Number(data.readBigInt64LE(1));
    steady.first ??= steady.last;
    steady.frames++;
  });
  const end = Date.now() + SECONDS * 1000;
  const repeat = async (act) => {
    while (Date.now() < end) await act(daemon, Math.min(SECONDS * 300, 15_000));
  };
  const resident = [];
  const sample = async () => (resident.push((await daemon.metrics()).process_resident_memory_bytes / 2 ** 20), sleep(500));
  await Promise.all([...Object.values(CLIENTS), ...Array(8).fill([CLIENTS.watch, CLIENTS.stall]).flat(), CLIENTS.talk, CLIENTS.talk, sample].map(repeat));
  assert.equal(steady.socket.readyState, WebSocket.OPEN);
  steady.socket.close();

  const metrics = await settle(daemon);

  const fifths = [0, 1, 2, 3, 4].map((fifth) => median(resident.slice((resident.length * fifth) / 5, 1 + (resident.length * (fifth + 1)) / 5)));
  t.diagnostic(`${metrics.bmld_messages_total} messages, ${metrics.bmld_errors_total} errors, ${metrics.bmld_characters_reclaimed_total} characters, ${metrics.bmld_sentences_total} sentences, ${metrics.bmld_frames_sent_total} frames`);
  t.diagnostic(`median MiB by fifths: ${fifths.map((value) => value.toFixed(1))}; the steady watcher got ${steady.frames} of ${steady.last - steady.first + 1} frames`);
  if (SECONDS >= SECONDS_TO_JUDGE_RESIDENT_MEMORY) assert.ok(fifths[4] < fifths[1] * 1.1, `${fifths}`);
});

const ROUNDS = { warming: 1, judged: 5 };
const VISITS_A_ROUND = 32;
const BRIEF_VISITS_A_ROUND = 400;
const BLOCKS_A_ROUND = 1000;
// Half of the smallest block that malloc gives.
const MAX_GROWTH_BYTES_A_VISIT = 16;

/** Connects to a new character, subscribes, plays a block and leaves. */
async function visitBriefly(daemon, name) {
  const socket = new WebSocket(`${daemon.url}/characters/${name}`);
  await once(socket, 'open');
  socket.send('{"type":"subscribe","format":"binary","fps":1}');
  socket.send('{"type":"blink","end":0}');
  await once(socket, 'message');
  socket.close();
}

/**
 * Every kind of client visits. Many brief visits follow, which lift a small leak above the few kilobytes by which
 * the heap varies. Last, the one character that is never forgotten plays many short blocks.
 */
async function playRound(daemon, round) {
  const kinds = Object.values(CLIENTS);
  await Promise.all(Array.from({ length: VISITS_A_ROUND }, (_, index) => kinds[index % kinds.length](daemon)));
  await Promise.all(Array.from({ length: BRIEF_VISITS_A_ROUND }, (_, index) => visitBriefly(daemon, `${round}-${index}`)));
  const client = await daemon.connect();
  client.send({ type: 'stop' });
  for (let count = 0; count < BLOCKS_A_ROUND; count++) client.send({ id: `${round}-${count}`, data: [{ type: 'wait', duration: 0 }] });
  await client.drain();
  client.socket.close();
  await settle(daemon);
}

/**
 * The heap's growth in bytes a visit, in the median round. A leak shows in every round, and a
 * table that doubles shows in few. LeakSanitizer would miss memory that is kept in a list and freed at exit.
 */
async function heapGrowth(context, leakBytes) {
  const probe = scratch(context, 'heap-probe.so');
  execFileSync('cc', ['-D_GNU_SOURCE', '-shared', '-fPIC', '-o', probe, inProject('tests/e2e/daemon/heap-probe.c')]);
  // Blocks in a thread's cache would count as in use.
  const environment = [`LD_PRELOAD=${probe}`, `LEAK_BYTES=${leakBytes}`, 'GLIBC_TUNABLES=glibc.malloc.tcache_count=0'];
  const daemon = await serve(context, FORGET_QUICKLY, ['env', ...environment]);
  const heaps = [];
  while (heaps.length < ROUNDS.warming + ROUNDS.judged) {
    await playRound(daemon, heaps.length);
    daemon.errors.text = '';
    daemon.child.stdin.write('?');
    heaps.push(Number((await daemon.errors.until(/^heap (\d+)\n/m))[1]));
  }
  const growths = heaps.slice(ROUNDS.warming).map((bytes, index) => bytes - heaps[ROUNDS.warming + index - 1]);
  context.diagnostic(`the heap began at ${heaps[0]} bytes, and grew by ${growths.join(', ')}`);
  return median(growths) / (VISITS_A_ROUND + BRIEF_VISITS_A_ROUND);
}

describe('the heap', { ...patient, concurrency: 2, skip: isSanitized() && 'a sanitizer replaces malloc' }, () => {
  it('does not grow from one round of clients to the next', async (context) => {
    assert.ok((await heapGrowth(context, 0)) < MAX_GROWTH_BYTES_A_VISIT);
  });

  it('is seen to grow when 32 bytes are leaked for each connection', async (context) => {
    assert.ok((await heapGrowth(context, 32)) >= MAX_GROWTH_BYTES_A_VISIT);
  });
});

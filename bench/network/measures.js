// The daemon's figures. Each measure yields rows of a label, a value, a unit and perhaps a target.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { ABUSES } from './abuses.js';
import { cpuSecondsOf, daemon, join, quantile, subscribe, timeFrames, usageOf, withServer } from './servers.js';
import { voice } from './voice.js';

/** @typedef {import('./servers.js').Setting} Setting */

const CROWD = 1000;
const FRAME_MILLISECONDS = 1000 / 60;
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/** The three servers take turns, and each figure is the median of three rounds. @param {Setting} setting */
async function* fanOut(setting) {
  const load = { count: CROWD, seconds: 4, format: 'binary', characters: 'shared' };
  const measure = (command) => withServer(command, (server) => subscribe(setting, server, load));
  const rounds = [];
  while (rounds.length < 3) {
    const ours = await measure(daemon(setting));
    const size = `${Math.round(ours.bytes)}`;
    const bare = await measure([`${setting.build}/bench/network/bare`, `${CROWD}`, size]);
    const node = await measure([process.execPath, beside('ws.js'), size]);
    rounds.push([ours, bare, node].map(({ microseconds }) => microseconds));
  }
  const median = (figure) => quantile(rounds.map(figure), 0.5);
  yield ['Server CPU per delivered frame, 1,000 subscribers', median(([ours]) => ours), 'µs'];
  yield ['  a bare send loop', median(([, bare]) => bare), 'µs'];
  yield ["  Node's ws", median(([, , node]) => node), 'µs'];
  yield ['  against the bare loop', median(([ours, bare]) => ours / bare), '×', { most: 1.35 }];
  yield ['  against ws', median(([ours, , node]) => ours / node), '×', { most: 1 }];
}

/** @param {Setting} setting */
async function* crowd(setting) {
  for (const format of ['binary', 'json']) {
    const load = { count: CROWD, seconds: 20, format, characters: 'own' };
    const { percent, bytes, cores } = await withServer(daemon(setting), (server) => subscribe(setting, server, load));
    yield [`1,000 characters signing, each to a subscriber, ${format}: delivered`, percent, '%', { least: 99.9 }];
    yield ['  server CPU', cores, 'cores'];
    yield ['  mean frame', bytes, 'bytes', format === 'binary' && { most: 400 }];
  }
}

function degreesBetween(a = [0, 0, 0, 1], b = [0, 0, 0, 1]) {
  const chord = (sign) => Math.hypot(...a.map((part, axis) => part / Math.hypot(...a) + sign * b[axis]));
  return (4 * Math.asin(Math.min(chord(1), chord(-1)) / 2) * 180) / Math.PI;
}

/** The client library's decoding, against the JSON frame of the same instant. @param {Setting} setting */
async function* precision(setting) {
  const bundle = await build({ entryPoints: [beside('../../web/src/binary.ts')], format: 'esm', write: false });
  const { decodeFrame } = await import(`data:text/javascript,${encodeURIComponent(bundle.outputFiles[0].text)}`);
  const worst = { degrees: 0, steps: 0 };
  const watch = async (server, index) => {
    const [plain, binary] = [await join(server, `${index}`), await join(server, `${index}`)];
    const [messages, packed] = [[], []];
    plain.on('message', (data) => messages.push(JSON.parse(data))).send('{"type":"subscribe"}');
    binary.on('message', (data, isBinary) => isBinary && packed.push(data)).send('{"type":"subscribe","format":"binary"}');
    for (const step of [0, 1, 2]) plain.send(setting.signs[(index * 41 + step) % setting.signs.length]);
    await sleep(4000);
    const [rig] = messages;
    for (const ours of packed.map((data) => decodeFrame(data, rig))) {
      const theirs = messages.find(({ seq }) => seq === ours.seq) ?? ours;
      const turns = rig.joints.map(({ name }) => degreesBetween(theirs.joints[name], ours.joints[name]));
      const gaps = rig.weights.map((name) => 255 * Math.abs((ours.weights[name] ?? 0) - (theirs.weights[name] ?? 0)));
      worst.degrees = Math.max(worst.degrees, ...turns);
      worst.steps = Math.max(worst.steps, ...gaps);
    }
  };
  await withServer(daemon(setting), (server) => Promise.all(Array.from({ length: 40 }, (_, index) => watch(server, index))));
  yield ['Binary frame: worst rotation, from the JSON one', worst.degrees, '°', { most: 0.1 }];
  yield ['  worst weight', worst.steps, '/255', { most: 1 }];
}

/** Milliseconds from sending a jaw drop, at any phase of the frame clock, to a frame in which it has moved. */
async function timeReactions(server, count) {
  const times = [];
  while (times.length < count) {
    const socket = await join(server, `probe${times.length}`);
    socket.send('{"type":"subscribe"}');
    await once(socket, 'message');
    await sleep(Math.random() * 2 * FRAME_MILLISECONDS);
    const shown = new Promise((resolve) => socket.on('message', (data) => data.includes('"jawOpen":') && resolve()));
    const sent = performance.now();
    socket.send('{"type":"face","lexeme":"JAW_DROP","attackPeak":0}');
    await shown;
    times.push(performance.now() - sent);
    socket.close();
  }
  return times;
}

/** @param {Setting} setting */
async function* latency(setting) {
  const alone = await withServer(daemon({ ...setting, avatar: [] }), (server) => timeReactions(server, 400));
  yield ['Message sent to first frame that shows it, p99', quantile(alone, 0.99), 'ms', { most: FRAME_MILLISECONDS + 5 }];
  yield ['  median', quantile(alone, 0.5), 'ms'];
  const busy = await withServer(daemon({ ...setting, avatar: [] }), async (server) => {
    const others = subscribe(setting, server, { count: CROWD, seconds: 15, format: 'binary', characters: 'own' });
    await sleep(3000);
    return (await Promise.all([timeReactions(server, 300), others]))[0];
  });
  yield ['  p99 beside 1,000 signing characters', quantile(busy, 0.99), 'ms'];
}

/** @param {Setting} setting */
async function* unwatched(setting) {
  const count = 10 * CROWD;
  const rows = await withServer([...daemon(setting), '--max-unused', '3600'], async (server) => {
    const post = async (name, body) => (await fetch(`http://127.0.0.1:${server.port}/characters/${name}`, { method: 'POST', body })).text();
    const coresOver = async (seconds) => {
      const before = await cpuSecondsOf(server);
      await sleep(seconds * 1000);
      return ((await cpuSecondsOf(server)) - before) / seconds;
    };
    const empty = usageOf(server).resident;
    for (let index = 0; index < count; index++) await post(index, '[]');
    const [resting, bytes] = [await coresOver(3), usageOf(server).resident - empty];
    for (let index = 0; index < 6 * CROWD; index++) await post(index % CROWD, setting.signs[index % setting.signs.length]);
    return [
      ['10,000 unwatched characters at rest: CPU', 100 * resting, '% of a core'],
      ['  resident memory for each', bytes / count / 1024, 'KiB', { most: 32 }],
      ['1,000 unwatched characters signing: CPU', 100 * (await coresOver(3)), '% of a core'],
    ];
  });
  yield* rows;
}

/** @param {import('./abuses.js').Abuse} abuse */
function prepare({ before = () => [], text, repeats = 1 }) {
  const buffers = new Map();
  const texts = [...before(), ...Array.from({ length: repeats }, (_, index) => text(index))];
  return texts.map((each) => buffers.get(each) ?? buffers.set(each, Buffer.from(each)).get(each));
}

async function sendAbuse(server, messages, characters = 1) {
  for (let character = 0; character < characters; character++) {
    const abuser = await join(server, `abuser${character}`);
    abuser.send('{"type":"subscribe","format":"binary"}');
    abuser.pause();
    for (const [index, message] of messages.entries()) {
      abuser.send(message, { binary: false });
      if (index % 100 === 99) await sleep(1);
    }
  }
  await sleep(3000);
}

/** How one client's costliest messages delay the frames of another, whose character is signing. @param {Setting} setting */
async function* abuse(setting) {
  for (const [name, recipe] of Object.entries(ABUSES)) {
    const messages = prepare(recipe);
    yield* await withServer(daemon(setting), async (server) => {
      const bystander = await join(server, 'bystander');
      const frames = timeFrames(bystander);
      for (const text of setting.signs.slice(0, 10)) bystander.send(text);
      await sendAbuse(server, messages, recipe.characters);
      return [
        [`Another client's worst delay, under ${name}`, frames.worstDelay(), 'ms'],
        ['  frames lost', frames.lost(), ''],
        ['  peak memory', usageOf(server).peak / 2 ** 20, 'MiB'],
      ];
    });
  }
}

export const MEASURES = { 'fan-out': fanOut, crowd, precision, latency, unwatched, voice, abuse };

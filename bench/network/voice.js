// The daemon's figures for speech.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { daemon, join, quantile, subscribe, timeFrames, withServer } from './servers.js';

/** @typedef {import('./servers.js').Setting} Setting */

const SENTENCES = [
  'The lift is over there, just past the second door.',
  'I can book that table for you at seven tonight.',
  'Unfortunately your connecting flight to Copenhagen has been cancelled today.',
  'Would you like me to read the last message again?',
];
const OPENINGS = ['Of course, ', 'That is a good question, ', 'If you take the second door on the left, ', 'I can book that table for you. '];
const TALKERS = 500;

/** Resolves with the next message in JSON that passes the test. */
const next = (socket, passes) => new Promise((resolve) => {
  socket.on('message', function look(data, isBinary) {
    const message = isBinary ? undefined : JSON.parse(data);
    if (message?.type === 'error') throw new Error(`${data}`);
    if (!message || !passes(message)) return;
    socket.off('message', look);
    resolve(message);
  });
});

async function listen(server) {
  const socket = await join(server, 'talker');
  socket.send('{"type":"subscribe","format":"binary","audio":true}');
  await once(socket, 'message');
  return socket;
}

/** Milliseconds from sending a sentence to its first audio, and from sending `stop` to the end of its last. */
async function sayAndStop(socket, index) {
  let soundEnd = 0;
  const follow = (data, isBinary) => {
    const { pcm, sampleRate } = isBinary ? {} : JSON.parse(data);
    if (pcm) soundEnd = Math.max(soundEnd, performance.now()) + (1000 * Buffer.byteLength(pcm, 'base64')) / 2 / sampleRate;
  };
  const sent = performance.now();
  socket.on('message', follow).send(JSON.stringify({ type: 'speech', say: SENTENCES[index % SENTENCES.length] }));
  await next(socket, ({ type }) => type === 'audio');
  const start = performance.now() - sent;
  await sleep(Math.random() * 80);
  const stopped = performance.now();
  socket.send('{"type":"stop"}');
  socket.send('{"type":"ping"}');
  await next(socket, ({ type }) => type === 'pong');
  socket.off('message', follow);
  return { start, stop: soundEnd - stopped };
}

/** @param {Setting} setting */
async function* turnTaking(setting) {
  const [first, ...turns] = await withServer(daemon(setting), async (server) => {
    const socket = await listen(server);
    const times = [];
    while (times.length <= 200) times.push(await sayAndStop(socket, times.length));
    return times;
  });
  const [starts, stops] = ['start', 'stop'].map((key) => turns.map((turn) => turn[key]));
  yield ['A ten-word `say` sent, to its first audio, p99', quantile(starts, 0.99), 'ms', { most: 150 }];
  yield ['  median', quantile(starts, 0.5), 'ms'];
  yield ['  the first, straight after start-up', first.start, 'ms', { most: 150 }];
  yield ['`stop` sent, to the end of the last audio, p99', quantile(stops, 0.99), 'ms', { most: 200 }];
  yield ['  median', quantile(stops, 0.5), 'ms'];
}

/** Milliseconds from the piece that completes a first clause to its first audio. */
async function streamAndStop(socket, index) {
  socket.send('{"type":"speech","stream":true,"composition":"REPLACE"}');
  const text = OPENINGS[index % OPENINGS.length];
  for (const say of text.slice(0, -3).match(/.{1,4}/g)) socket.send(JSON.stringify({ type: 'chunk', say }));
  await sleep(100);
  const sent = performance.now();
  socket.send(JSON.stringify({ type: 'chunk', say: text.slice(-3) }));
  await next(socket, ({ type }) => type === 'audio');
  const start = performance.now() - sent;
  socket.send('{"type":"stop"}');
  socket.send('{"type":"ping"}');
  await next(socket, ({ type }) => type === 'pong');
  return start;
}

/** With the voice that $BENCH_VOICE names, or else flite. @param {Setting} setting */
async function* streamedText(setting) {
  const name = process.env.BENCH_VOICE;
  const times = await withServer([...daemon(setting), ...(name ? ['--voice', name] : [])], async (server) => {
    const socket = await listen(server);
    const starts = [];
    while (starts.length < 100) starts.push(await streamAndStop(socket, starts.length));
    return starts;
  });
  yield [`The end of a streamed clause, to its first audio from ${name ?? 'flite'}, worst`, Math.max(...times), 'ms', { most: name ? 400 : 150 }];
  yield ['  median', quantile(times, 0.5), 'ms'];
}

/** @param {Setting} setting */
async function* longTexts(setting) {
  yield* await withServer(daemon(setting), async (server) => {
    const socket = await join(server, 'bore');
    const frames = timeFrames(socket, { audio: true });
    const talker = await listen(server);
    const bores = await Promise.all(Array.from({ length: 20 }, (_, index) => join(server, `bore${index}`)));
    const text = JSON.stringify({ type: 'speech', say: `${SENTENCES.join(' ')} `.repeat(10) });
    await Promise.all([socket, ...bores].map((bore) => (bore.send(text), next(bore, ({ sync }) => sync === 'start'))));
    const starts = [];
    while (starts.length < 30) starts.push((await sayAndStop(talker, starts.length)).start);
    return [
      ['A `say` to its first audio, while 21 others have 400 words each to make, worst', Math.max(...starts), 'ms'],
      ['  median', quantile(starts, 0.5), 'ms'],
      ["  one of those talkers' worst frame delay", frames.worstDelay(), 'ms'],
      ['  frames lost', frames.lost(), ''],
    ];
  });
}

/** A second and a half of the built-in voice for each sentence, which fits in subscribers.c's 64 KiB. */
async function recordClips(server) {
  const socket = await listen(server);
  const clips = [];
  for (const say of SENTENCES) {
    const slices = [];
    socket.send(JSON.stringify({ id: say, composition: 'REPLACE', data: [{ type: 'speech', say }] }));
    const { sampleRate } = await next(socket, ({ id, pcm }) => id === say && pcm && slices.push(Buffer.from(pcm, 'base64')) === 37);
    clips.push({ type: 'speech', composition: 'APPEND', sampleRate, audio: Buffer.concat(slices).toString('base64') });
  }
  return clips.map((clip) => JSON.stringify(clip));
}

/** @param {Setting} setting */
async function* talkingCrowd(setting) {
  const { percent, audioShare, cores } = await withServer(daemon(setting), async (server) =>
    subscribe(setting, server, { count: TALKERS, seconds: 15, format: 'binary', characters: 'own', messages: await recordClips(server) }));
  yield [`${TALKERS} characters talking from audio alone, each to a subscriber: frames delivered`, percent, '%', { least: 99.9 }];
  yield ['  seconds of audio delivered, for each second', audioShare, ''];
  yield ['  server CPU', cores, 'cores'];
}

/** @param {Setting} setting */
export async function* voice(setting) {
  for (const measure of [turnTaking, streamedText, longTexts, talkingCrowd]) yield* measure(setting);
}

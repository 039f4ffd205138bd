// `hear`: how a character attends to the other person's voice, and what a recording keeps of it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Vector3 } from 'three';
import { jointsOf } from '../models.js';
import { RATE, base64, vowels, wav } from '../sound.js';
import { isFrame, jsonLines, patient, render, run, scratch, serve } from '../support.js';
import { linesOf } from '../talk.js';

/** Three phrases of four syllables a second, and then silence. */
const PHRASES = [[0.5, 2.5], [3.25, 5.25], [6, 8]];
const VOICE = vowels(9, PHRASES.flatMap(([start, end]) => Array.from({ length: (end - start) * 4 }, (_, index) => [start + index / 4 + 0.07, start + (index + 1) / 4])));
const hear = (samples, more = {}) => ({ type: 'hear', sampleRate: RATE, audio: base64(samples), ...more });
const inPieces = (samples, delay = () => 0) => Array.from({ length: samples.length / (RATE / 10) }, (_, index) =>
  hear(samples.slice(index * RATE / 10, (index + 1) * RATE / 10), { at: index / 10 + delay(index / 10) }));

/** Degrees that the head is bowed, and that the eyes are off whoever is in front, in each frame. */
function watch(messages, ...flags) {
  const { ofType, status, stderr } = render(linesOf(messages), '--fps', '20', ...flags);
  assert.equal(status, 0, stderr);
  return ofType('frame').map((frame) => {
    const [head, eye] = ['head', 'leftEye'].map((name) => new Vector3(0, 0, 1).applyQuaternion(jointsOf(ofType('rig')[0], frame)[name].turn));
    return { t: frame.t, bow: (-Math.asin(head.y) * 180) / Math.PI, away: (Math.acos(eye.z) * 180) / Math.PI };
  });
}
const between = (frames, from, to) => frames.filter(({ t }) => t >= from && t <= to);
const most = (frames, key) => Math.max(...frames.map((frame) => frame[key]));
const statesAt = (messages, times) => render(linesOf([...messages, ...times.map((at) => ({ type: 'query', at }))]), '--fps', '1').ofType('status').map(({ state }) => state);

test('it nods in each pause and not during a phrase, whether the voice comes whole or in pieces', () => {
  const noise = VOICE.map((sample, index) => sample + 120 * Math.sin(index * index));
  for (const messages of [hear(VOICE), inPieces(VOICE), hear(noise), { type: 'hear', audio: wav(Buffer.from(VOICE.buffer)).toString('base64') }]) {
    const frames = watch(messages, '--no-idle');
    for (const [start, end] of PHRASES) {
      assert.ok(most(between(frames, end + 0.25, end + 0.7), 'bow') > 5, `no nod after ${end} s`);
      assert.ok(most(between(frames, start + 0.7, end + 0.2), 'bow') < 0.5, `a nod before ${end} s`);
    }
  }
});

test('it keeps eye contact while it listens, and looks away to think at the end', () => {
  const contact = (frames) => frames.filter(({ away }) => away < 4).length / frames.length;
  const [idle, listening] = [{ data: [] }, hear(VOICE)].map((messages) => ['1', '2', '3'].map((seed) => watch(messages, '--seed', seed, '--duration', '12')));
  const during = (takes) => contact(takes.flatMap((frames) => between(frames, 1.5, 8.5)));
  assert.ok(during(listening) > 0.85 && during(idle) < 0.7, `${during(listening)} and ${during(idle)}`);
  for (const frames of listening) assert.equal(contact(between(frames, 9.6, 11)), 0);
  assert.deepEqual(statesAt([hear(VOICE)], [0.2, 1, 3, 8.5, 10, 14]), ['idle', 'listening', 'listening', 'listening', 'thinking', 'idle']);
  assert.deepEqual(statesAt([hear(VOICE.slice(0, 2.5 * RATE), { last: true })], [2.6, 3]), ['listening', 'thinking']);
});

test('silence, steady noise and a click are no voice, and nothing that is heard is played', () => {
  const hum = Int16Array.from({ length: 5 * RATE }, (_, index) => 150 * Math.sin(index * index));
  for (const samples of [new Int16Array(5 * RATE), hum, hum.map((sample, index) => (index < RATE / 3 ? 0 : sample)), vowels(5, [[1, 1.03]])]) {
    assert.equal(most(watch(hear(samples), '--no-idle', '--duration', '5'), 'away'), 0);
  }
  const { ofType } = render(linesOf([{ type: 'subscribe', audio: true }, hear(VOICE)]), '--no-idle');
  assert.deepEqual(ofType('audio'), []);
  assert.ok(ofType('frame').every(({ weights }) => !weights.jawOpen));
});

test('its own speech, a chosen state and a stop each end its attention', () => {
  const speaking = { type: 'speech', at: 7, words: [{ value: 'yes', start: 0, end: 1.5 }] };
  assert.deepEqual(statesAt([hear(VOICE), speaking], [6.5, 8, 10]), ['listening', 'speaking', 'idle']);
  assert.deepEqual(statesAt([hear(VOICE), { type: 'state', state: 'idle', at: 9.5 }], [9.4, 10]), ['thinking', 'idle']);
  assert.deepEqual(statesAt([hear(VOICE), { type: 'state', state: 'idle', at: 2.8 }], [3, 4]), ['idle', 'listening']);
  assert.equal(most(between(watch([hear(VOICE), { ...speaking, at: 9.5 }], '--no-idle'), 10.3, 11), 'away'), 0);
  assert.deepEqual(statesAt([hear(VOICE), { type: 'stop', at: 2 }], [1.9, 2.1, 4, 10]), ['listening', 'idle', 'idle', 'idle']);
});

test('after a delay on the network it catches up between turns', () => {
  const late = Int16Array.from({ length: 9 * RATE }, (_, index) => VOICE[index - 6 * RATE] ?? 0);
  const heldUp = inPieces(late, (time) => Math.max(2 - time, 0));
  assert.deepEqual(statesAt(heldUp, [6.4, 7]), ['idle', 'listening']);
});

test('a faulty hear is refused, with the cause', () => {
  for (const [message, error] of [
    [{ type: 'hear' }, /\/audio: a hear needs/],
    [{ type: 'hear', audio: 'AAAA' }, /needs a "sampleRate"/],
    [hear(VOICE.slice(0, 9), { sampleRate: 100 }), /\/sampleRate/],
    [hear(VOICE.slice(0, 9), { activity: [1] }), /either "audio" or "activity"/],
    [{ type: 'hear', activity: [0, -1] }, /\/activity\/1/],
    [{ type: 'hear', activity: [400, 300] }, /limit of ten minutes/],
  ]) {
    const { status, stderr } = render(message, '--duration', '0');
    assert.equal(status, 1);
    assert.match(stderr, error);
  }
});

test('a recording has the cues and none of the sound, even of a refused message, and replays exactly', patient, async (t) => {
  const file = scratch(t, 'run.jsonl');
  const daemon = await serve(t, ['--record', file, '--expressivity', '0.7', '--fps', '20']);
  const client = await daemon.connect();
  await client.ask({ type: 'subscribe' });
  const phrase = VOICE.slice(RATE / 2, 1.6 * RATE);
  for (const message of [hear(phrase, { sampleRate: 1 }), JSON.stringify(hear(phrase)).slice(0, -2), hear(phrase, { type: 'haer' })]) {
    assert.equal((await client.ask(message)).type, 'error');
  }
  assert.equal((await client.ask({ data: [hear(phrase), { type: 'blink' }] })).warnings.length, 1);
  assert.equal((await client.ask(hear(phrase, { tag: 1, last: true }))).type, 'done');
  const { t: start } = await client.first(isFrame);
  const live = await client.until((frame) => frame.t > start + 1.8);
  client.send({ type: 'speech', words: [{ value: 'hello', start: 0.1, end: 0.6 }] });
  live.push(...(await client.until((frame) => frame.t > start + 2.8)));
  await client.drain();

  const text = readFileSync(file, 'utf8');
  assert.ok(text.length < 2000 && text.includes('activity'), text.slice(0, 2000));
  const frames = live.filter(isFrame);
  const replayed = jsonLines(run(['render', '--duration', `${frames.at(-1).t}`, file]).stdout).filter(isFrame);
  for (const frame of frames) assert.deepEqual(replayed.find(({ t: time }) => time === frame.t), frame);
});

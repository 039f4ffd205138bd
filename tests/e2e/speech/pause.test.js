// Pausing a turn, and going on with it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gapsIn, near, play } from '../play.js';
import { RATE, base64, jawOf, readWav, timings, vowels } from '../sound.js';
import { scratch } from '../support.js';
import { seeded } from '../voices.js';
import { readFileSync } from 'node:fs';

const SOUND = vowels(3, [[0, 3]]);
const VOICE = { audio: base64(SOUND), sampleRate: RATE, words: timings(['one', 0, 1], ['two', 1, 2], ['three', 2, 3]), phonemes: timings(['AA', 0, 3]) };
const LINE = { type: 'speech', id: 'line', reportWords: true, ...VOICE };
const TURN = { id: 'turn', data: [LINE, { type: 'head', id: 'nod', stroke: 'line:three', duration: 0.6 }] };
const NEXT = { id: 'next', composition: 'APPEND', data: [{ type: 'blink', end: 0.5 }] };
const pause = (at, more) => ({ type: 'pause', at, ...more });
const resume = (at, more) => ({ type: 'resume', at, ...more });

test('a pause holds the sound, the lips, the words, their gestures and the queue, and nothing is lost', (t) => {
  const file = scratch(t, 'voice.wav');
  const listening = { at: 1, id: 'aside', data: [{ type: 'blink', end: 0.3 }] };
  const { timeOf, at, lines, complaints, ofType } = play([TURN, NEXT, pause(0.5), listening, resume(4.52)], '--wav', file);
  assert.deepEqual([complaints, timeOf('start', 'aside')], [[], 1]);
  assert.ok(jawOf(at(0.4)) > 0.4 && jawOf(at(0.7)) === 0 && jawOf(at(4.4)) === 0 && jawOf(at(4.8)) > 0.4);
  for (const [name, time] of [['line:two', 5], ['line:three', 6], ['nod:stroke', 6], ['line:end', 7]]) near(timeOf(name), time);
  near(timeOf('start', 'next'), 7);
  assert.deepEqual(ofType('scheduled').map(({ id, end }) => [id, +end.toFixed(3)]), [['turn', 7], ['next', 7.5]]);
  assert.equal(gapsIn(lines).length, 1);

  // The fade out and the fade in add up to the sound that they share.
  const { samples } = readWav(readFileSync(file));
  const rejoined = SOUND.map((_, index) => (index < RATE ? samples[index] : 0) + samples[index + 4 * RATE]);
  assert.ok(rejoined.every((sample, index) => Math.abs(sample - SOUND[index]) <= 2));
});

test('a stop during a pause says what was heard, and another speech may come between', () => {
  const stopped = play([TURN, pause(1.5), { type: 'stop', at: 5 }]).ending('turn');
  assert.deepEqual([stopped.heard, stopped.spoken, stopped.interrupted], ['one two', 1.52, true]);
  const aside = play([TURN, pause(1.5), { at: 2, type: 'speech', say: 'Bless you.' }, resume(5.52, { id: 'turn' })]);
  assert.deepEqual([aside.points, aside.ending('turn').heard], [['start', 'one', 'two', 'three', 'end'], undefined]);
  near(aside.timeOf('line:three'), 6);
});

test('a pause during an aside is undone first, and the turn by the next resume', () => {
  const aside = { at: 1, id: 'aside', data: [{ ...LINE, id: 'other' }] };
  const { timeOf, complaints, ending } = play([TURN, pause(0.5), aside, pause(1.1), resume(2), resume(6.52)]);
  assert.deepEqual([complaints, ending('aside').heard, ending('turn').heard], [[], undefined, undefined]);
  near(timeOf('line:three'), 8);
});

test('other blocks that refer to a paused speech wait for it', () => {
  const blocks = [{ id: 'b', data: [{ type: 'head', id: 'shake', stroke: 'turn:line:three' }] }, { id: 'c', data: [{ ...LINE, id: 'reply', start: 'b:shake:end' }] }];
  for (const name of [{}, { id: 'turn' }]) {
    const { timeOf, complaints, points } = play([TURN, ...blocks, pause(0.5, name), resume(4.52, name)]);
    assert.deepEqual([complaints, points], [[], ['start', 'one', 'two', 'three', 'end']]);
    near(timeOf('shake:stroke'), 6);
    near(timeOf('reply:start'), timeOf('shake:end'));
  }
});

test('a refused message changes no frame, since a recording leaves it out', () => {
  const words = timings(...Array.from({ length: 30 }, (_, index) => ['word', index / 10, (index + 1) / 10])).map((word, index) => ({ ...word, stressed: index % 2 === 0 }));
  const stream = [{ type: 'speech', stream: true, ...VOICE, words }, { type: 'chunk', last: true }];
  const framesWith = (...refused) => play([{ type: 'state', life: 1 }, ...stream, ...refused, pause(1.435), resume(2)]).frames;
  assert.deepEqual(framesWith({ type: 'stop', id: 'nothing', at: 1.43 }), framesWith());
});

test('a stream takes chunks while it is paused, and does not time out', () => {
  const stream = { type: 'speech', id: 'line', stream: true, reportWords: true };
  const { points, timeOf, complaints } = play([stream, { type: 'chunk', say: 'Hello there, ' }, pause(0.2), { type: 'chunk', say: 'friend. ', at: 1 }, resume(30), { type: 'chunk', last: true, at: 30 }]);
  assert.deepEqual([points, complaints], [['start', 'hello', 'there', 'friend', 'end'], []]);
  assert.ok(timeOf('line:there') > 30 && timeOf('line:end') < 33);
});

test('a pause before the voice starts holds it, and one that is forgotten ends its block', () => {
  const early = play([{ ...LINE, start: 1 }, pause(0.5), resume(2)]);
  near(early.ofType('audio')[0].t, 2);
  assert.deepEqual(early.sound, SOUND);
  const forgotten = play([TURN, NEXT, pause(1)], '--fps', '1');
  assert.match(forgotten.complaints[0].message, /paused for five minutes/);
  assert.deepEqual([forgotten.ending('turn').interrupted, forgotten.timeOf('start', 'next')], [true, 301]);
});

test('with nothing to pause or to resume, each is an error', () => {
  const errors = play([pause(0), TURN, resume(1), pause(1, { id: 'other' }), pause(1), pause(1.1), resume(2)]).complaints;
  assert.deepEqual(errors.map(({ path }) => path), ['', '', '/id', '']);
  assert.ok(errors.every(({ message }) => /no running or queued block/.test(message)));
});

test('however a queue of turns is paused, each word is reported once and in order, and turns do not overlap', () => {
  for (let seed = 1; seed <= 12; seed++) {
    const below = seeded(seed * 7919);
    const turns = ['a', 'b', 'c'].map((id) => ({ ...TURN, id, composition: ['APPEND', 'CONTINUE'][below(2)] }));
    let time = 0;
    const pauses = Array.from({ length: 6 }, () => [pause((time += below(1300) / 1000)), resume((time += [0, 0.01, 0.7, 2][below(4)]))]);
    const { points, timeOf, ofType } = play([...turns, ...pauses.flat()], '--expressivity', '1', '--fps', '5');
    assert.deepEqual(points, turns.flatMap(() => ['start', 'one', 'two', 'three', 'end']), `seed ${seed}`);
    assert.ok(timeOf('line:start', 'b') >= timeOf('line:end', 'a') && timeOf('line:start', 'c') >= timeOf('line:end', 'b'));
    assert.deepEqual(ofType('error'), []);
  }
});

// Streams that are long, late, or cut off.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { near, play } from '../play.js';
import { RATE, base64, timings, vowels } from '../sound.js';
import { patient, render, serve } from '../support.js';

const STREAM = { type: 'speech', id: 'line', stream: true, sampleRate: RATE, reportWords: true };
const chunk = (seconds, more) => ({ type: 'chunk', audio: base64(vowels(seconds, [[0, seconds]])), ...more });

test('a stream that another speech cuts off ends there, and holds nothing up', () => {
  const turn = { id: 'turn', data: [STREAM, { type: 'head', id: 'nod', stroke: 'line:late' }] };
  const { timeOf, ending, complaints } = play([
    turn,
    chunk(4, { words: timings(['early', 0, 1], ['late', 3, 4]) }),
    { id: 'next', composition: 'APPEND', data: [{ type: 'blink' }] },
    { at: 0.5, type: 'speech', id: 'other', audio: base64(vowels(1, [[0, 1]])), sampleRate: RATE },
    chunk(1, { id: 'turn', at: 0.7 }),
  ]);
  assert.deepEqual([ending('turn').heard, timeOf('nod:start')], ['early', undefined]);
  near(ending('turn').t, 0.5);
  near(timeOf('start', 'next'), 0.5);
  assert.deepEqual(complaints.map(({ message }) => /cut "line" off before "late"|has an open stream/.test(message)), [true, true]);
});

test('in a recording of version 2, a stream that is cut off goes on as it did', () => {
  const header = { type: 'recording', version: 2, fps: 1, seed: '0', noIdle: true, life: 0 };
  const messages = [[0, STREAM], [0, chunk(1)], [0.5, { type: 'speech', text: 'mama' }], [0.7, chunk(1, { last: true })]];
  const lines = [header, ...messages.map(([at, message]) => ({ at, event: 'message', character: 'default', text: JSON.stringify(message) }))];
  const { status, ofType } = render(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  assert.deepEqual([status, ofType('scheduled')[0].end], [0, 2]);
});

test('in a script without spaces, heard does not run ahead of the characters', () => {
  const heardAt = (text, at, more) => {
    const characters = [...text].map((value, index) => ({ value, start: index / 10, end: (index + 1) / 10 }));
    const speech = { type: 'speech', id: 'line', characters, ...more };
    return play([speech, { type: 'stop', at: play([speech], '--duration', '1').timeOf('line:start') + at }]).ending().heard;
  };
  const thai = 'วันนี้อากาศดีมาก';
  for (const more of [{}, { stream: true, silent: true }]) {
    assert.equal(heardAt(thai, 0.5, more), [...thai].slice(0, 5).join(''));
    assert.equal(heardAt('你好 OK啦 so', 0.65, more), '你好 OK啦');
    assert.equal(heardAt('中文abc', 0.25, more), '中文a');
    assert.equal(heardAt('one two ', 0.45, more), 'one two');
  }
});

test('a stream may last past an hour, and past 10,000 words that have been played', () => {
  const minute = (index) => ({
    type: 'chunk',
    at: Math.max(0, index * 60 - 1),
    words: Array.from({ length: 180 }, (_, word) => ({ value: 'so', start: index * 60 + word / 3, end: index * 60 + (word + 1) / 3 })),
  });
  const minutes = Array.from({ length: 70 }, (_, index) => minute(index));
  const stream = { type: 'speech', stream: true, silent: true };
  const { complaints, ending } = play([{ type: 'unsubscribe' }, stream, ...minutes, { type: 'stop', at: 4150.1 }]);
  assert.deepEqual([complaints, ending().wordIndex], [[], 4150 * 3]);
  near(ending().spoken, 4150.1);
});

test('blocks behind an open stream count against --max-horizon', patient, async (t) => {
  const client = await (await serve(t, ['--max-horizon', '100'])).connect();
  await client.ask(STREAM);
  const replies = [];
  for (let count = 0; count < 4; count++) replies.push(await client.ask({ composition: 'APPEND', data: [{ type: 'wait', end: 30 }] }));
  assert.deepEqual(replies.map(({ type }) => type), ['accepted', 'accepted', 'accepted', 'error']);
  assert.match(replies[3].errors[0].message, /--max-horizon/);
  assert.equal((await client.ask({ composition: 'APPEND', data: [{ type: 'speech', say: 'Go on. '.repeat(30) }] })).type, 'error');
  client.send({ type: 'stop', handle: replies[1].handle });
  assert.equal((await client.ask({ composition: 'APPEND', data: [{ type: 'wait', end: 30 }] })).type, 'accepted');
});

// CONTINUE: one sentence follows another without waiting for its gestures.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { heardIn } from '../sound.js';
import { endOf, inProject, patient, render, serve } from '../support.js';

const LISTEN = { type: 'subscribe', audio: true, fps: 1 };
const asLines = (messages) => messages.map((message) => JSON.stringify(message)).join('\n');
const timeOf = (messages, block, point) => messages.find(({ id, sync }) => id === block && sync === point).t;
const line = (say) => ({ type: 'speech', id: 'line', say });

/** Two sentences, of which the first has a gesture that outlasts it. */
const answer = (composition) => [
  { id: 'a', data: [line('It is very big.'), { type: 'gesture', id: 'big', lexeme: 'BIG', stroke: 'line:big' }] },
  { id: 'b', composition, data: [line('Go.')] },
];

test('APPEND waits for the retraction, and CONTINUE plays the same sound without that silence', () => {
  const [waiting, straight] = ['APPEND', 'CONTINUE'].map((composition) => render(asLines([LISTEN, ...answer(composition)])).lines);
  assert.equal(timeOf(waiting, 'b', 'line:start'), timeOf(waiting, 'a', 'big:end'));
  assert.ok(timeOf(waiting, 'b', 'line:start') > timeOf(waiting, 'a', 'line:end') + 0.3);
  assert.equal(timeOf(straight, 'b', 'line:start'), timeOf(straight, 'a', 'line:end'));
  assert.equal(timeOf(straight, 'a', 'big:end'), timeOf(waiting, 'a', 'big:end'));
  assert.deepEqual(heardIn(straight), heardIn(waiting));
  assert.ok(straight.every(({ interrupted, heard }) => !interrupted && heard === undefined));
});

test('in the daemon it is scheduled once the text before it has been synthesized', patient, async (t) => {
  const client = await (await serve(t)).connect();
  const blocks = [...answer('CONTINUE'), { id: 'c', composition: 'APPEND', data: [{ type: 'wait' }] }];
  for (const block of blocks) client.send(block);
  const told = await client.until(endOf('c'));
  const replyTo = (block, kind) => told.find(({ id, type }) => id === block && type === kind);
  assert.deepEqual([replyTo('b', 'accepted').composition, replyTo('b', 'accepted').end], ['CONTINUE', null]);
  assert.equal(replyTo('b', 'scheduled').start, timeOf(told, 'b', 'line:start'));
  assert.ok(told.indexOf(replyTo('b', 'scheduled')) > told.indexOf(replyTo('a', 'scheduled')));
  assert.equal(timeOf(told, 'c', 'start'), Math.max(timeOf(told, 'a', 'end'), timeOf(told, 'b', 'end')));
});

test('a sentence of signs is not cut into, even beside a shorter voice', () => {
  const signed = { id: 'a', data: [line('Hi.'), { type: 'sign', id: 'signs', gloss: ['HELLO', 'HELLO'] }] };
  const { lines } = render(asLines([signed, answer('CONTINUE')[1]]), '--signs', inProject('examples/signs'));
  assert.ok(timeOf(lines, 'b', 'start') > timeOf(lines, 'a', 'line:end'));
  assert.ok(timeOf(lines, 'b', 'start') > timeOf(lines, 'a', 'signs:end') - 1);
  assert.ok(timeOf(lines, 'b', 'start') < timeOf(lines, 'a', 'signs:end'));
});

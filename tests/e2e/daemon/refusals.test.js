// What a refusal says, and the order in which faults are listed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { patient, run, serve } from '../support.js';

const pathsOf = ({ errors }) => errors.map(({ path }) => path);

test('a message with a bad envelope also lists the faults of its own fields', patient, async (t) => {
  const client = await (await serve(t)).connect();
  assert.deepEqual(pathsOf(await client.ask({ type: 'subscribe', id: true, events: 'maybe' })), ['/id', '/events']);
  assert.deepEqual(pathsOf(await client.ask({ type: 'avatar', id: true })), ['/id', '/name']);
  assert.deepEqual(pathsOf(await client.ask({ type: 'subscribe', id: true, events: true })), ['/id']);
  assert.deepEqual(await client.drain(), [], 'none of them subscribed');
});

test('check lists issues in the order of their lines, not of their times', () => {
  const { stdout, status } = run(['check', '-'], '{"type":"blink","at":5,"x":1}\n{"type":"blink","at":1,"y":1}\n');
  const places = [...stdout.matchAll(/^standard input:(\d+): warning: (\S+):/gm)].map(([, line, path]) => [line, path]);
  assert.deepEqual([status, places], [0, [['1', '/x'], ['2', '/y']]]);
});

test('broken XML that is past the rate gets feedback on the rate, not on its syntax', patient, async (t) => {
  const { socket } = await (await serve(t, ['--max-rate', '1'])).connect();
  const count = 100; // A burst may have ten, and one more is allowed each second.
  const feedback = [];
  await new Promise((resolve) => {
    socket.on('message', (data) => (data.includes('"pong"') ? resolve() : feedback.push(`${data}`)));
    for (let i = 0; i < count; i++) socket.send('<bml id="b"><wait');
    socket.send('{"type":"ping"}');
  });
  assert.equal(feedback.length, count);
  assert.match(feedback[0], /^<warningFeedback .*line 1/);
  assert.doesNotMatch(feedback[0], /--max-rate/);
  const refused = feedback.filter((line) => line.includes('--max-rate'));
  assert.ok(refused.length > 0);
  for (const line of refused) assert.doesNotMatch(line, /line 1/);
});

// The `check` message, which finds a script's errors and plays none of it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { patient, scratch, serve } from '../support.js';

const textOf = (message) => (typeof message === 'string' ? message : JSON.stringify(message));
const check = async (client, ...messages) => (await client.ask({ type: 'check', messages: messages.map(textOf) })).results;
const errorsOf = (results) => results.map(({ errors }) => errors?.[0].path);

test('each message gets its type, its time and its issues, and nothing is played or recorded', patient, async (t) => {
  const recording = scratch(t, 'show.jsonl');
  const daemon = await serve(t, ['--record', recording]);
  const client = await daemon.connect();
  const state = async () => ({ ...(await client.ask({ type: 'query' })), t: 0 });
  const before = await state();
  const results = await check(
    client,
    { type: 'faceEmotion', emotion: 'ANGER', shift: true, colour: 1 },
    { Type: 'TARGET', name: 'door', position: [1, 1, 1], at: '2' },
    '<bml id="a"/>',
    { type: 'avatar', name: 'nobody', at: 1 },
    '{"type":',
  );
  assert.deepEqual(results.map(({ type, at }) => `${type} ${at}`), ['behaviours 0', 'target 2', 'behaviours 2', 'avatar 1', 'behaviours 1']);
  assert.deepEqual(errorsOf(results), [undefined, undefined, undefined, '/name', '']);
  assert.equal(results[0].warnings[0].path, '/colour');
  assert.deepEqual(await state(), before);
  assert.doesNotMatch(readFileSync(recording, 'utf8'), /ANGER/);
});

test("a block may name the script's earlier blocks and targets, or the character's", patient, async (t) => {
  const client = await (await serve(t)).connect();
  const after = (block) => ({ type: 'head', start: `${block}:end` });
  const place = (name, at) => ({ type: 'target', name, position: [1, 1, 1], at });
  const look = (target, at) => ({ type: 'gaze', target, at });
  await client.ask({ ...place('window'), tag: 1 });
  await client.ask({ id: 'live', data: [{ type: 'blink', end: 3600 }] });

  const own = { id: 'own', data: [{ type: 'blink' }] };
  assert.deepEqual(errorsOf(await check(client, own, after('own'), after('live'), after('other'))), [undefined, undefined, undefined, '/start']);
  const looks = await check(client, look('window'), look('door', 2), place('door', 1), look('door', 0));
  assert.deepEqual(errorsOf(looks), [undefined, undefined, undefined, '/target']);
  const { id, handle } = await client.ask([]);
  assert.deepEqual({ id, handle }, { id: 'block-2', handle: 2 });
});

test('a check that is wrong, too long or from a watcher is refused', patient, async (t) => {
  const daemon = await serve(t, ['--send-token', 'send', '--watch-token', 'watch']);
  const cases = [
    ['send', [{ type: 'blink' }], /each as a string/],
    ['send', undefined, /messages/],
    ['send', Array(10_001).fill('[]'), /limit of 10000 messages/],
    ['watch', ['[]'], /watch/],
  ];
  for (const [token, messages, cause] of cases) {
    const { errors } = await (await daemon.connect(`/?token=${token}`)).ask({ type: 'check', messages });
    assert.match(errors[0].message, cause);
  }
});

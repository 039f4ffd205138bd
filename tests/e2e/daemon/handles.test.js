// Handles name blocks, and tags name requests, so that a client never has to guess.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { inProject, jsonLines, patient, render, run, scratch, serve } from '../support.js';

const wait = (more) => ({ type: 'behaviours', id: 'same', data: [{ type: 'wait', id: 'w', end: 600 }], ...more });
const stream = (more) => ({ type: 'behaviours', id: 'same', data: [{ type: 'speech', stream: true, sampleRate: 8000 }], ...more });
const silence = (seconds) => Buffer.alloc(2 * 8000 * seconds).toString('base64');
const isEnd = ({ sync }) => sync === 'end';

/** All that arrives up to and including the final reply. */
function request(client, message) {
  client.send(message);
  return client.until(({ tag, type }) => tag === message.tag && type !== 'warning');
}

test('blocks with one id get different handles, and a stop by handle ends only its own', patient, async (t) => {
  const daemon = await serve(t);
  const [one, other] = [await daemon.connect(), await daemon.connect()];
  const first = await one.ask(wait());
  const second = await other.ask(wait());
  const third = await one.ask(wait({ composition: 'append' }));
  assert.equal(new Set([first.handle, second.handle, third.handle]).size, 3);
  assert.deepEqual([first.composition, third.composition], ['MERGE', 'APPEND']);

  const seen = await request(one, { type: 'stop', handle: first.handle, tag: 1 });
  assert.deepEqual(seen.filter(isEnd).map(({ handle }) => handle), [first.handle]);
  assert.deepEqual(seen.at(-1), { type: 'done', tag: 1 });
  const { blocks } = await one.ask({ type: 'query' });
  assert.deepEqual(blocks.map(({ handle }) => handle), [second.handle, third.handle]);

  const again = await one.ask({ type: 'stop', handle: first.handle });
  assert.deepEqual(again.errors, [{ path: '/handle', message: 'no running or queued block has this handle' }]);
});

test('a chunk by handle goes to that stream, and its audio and times carry the handle', () => {
  const { ofType } = render(
    [{ type: 'subscribe', audio: true }, stream(), stream(), { type: 'chunk', handle: 2, audio: silence(1), last: true }, { type: 'stop', at: 2 }]
      .map((message) => JSON.stringify(message))
      .join('\n'),
  );
  assert.deepEqual(ofType('scheduled').map(({ handle, end }) => [handle, end]), [[2, 1]]);
  assert.deepEqual([...new Set(ofType('audio').map(({ handle }) => handle))], [2]);
  assert.deepEqual(ofType('progress').filter(isEnd).map(({ handle, t }) => [handle, t]), [[2, 1], [1, 2]]);
});

test('a late error has its block\'s handle and no tag', () => {
  const [error] = render(stream({ tag: 'mine' })).lines.filter(({ late }) => late);
  assert.equal(error.handle, 1);
  assert.equal(error.tag, undefined);
});

test('every type of message gets exactly one final reply with its tag', patient, async (t) => {
  const client = await (await serve(t)).connect();
  const cases = [
    [stream(), 'accepted'],
    [{ type: 'blink' }, 'accepted'],
    [{ type: 'xml', text: '<bml id="b"><wait id="w" duration="1"/></bml>' }, 'accepted'],
    [{ type: 'chunk', audio: silence(1) }, 'done'],
    [{ type: 'target', name: 'door', position: [1, 1, 1] }, 'done'],
    [{ type: 'subscribe', fps: 1 }, 'rig'],
    [{ type: 'ack', seq: 0 }, 'done'],
    [{ type: 'unsubscribe' }, 'done'],
    [{ type: 'avatar', name: 'builtin' }, 'rig'],
    [{ type: 'list' }, 'cast'],
    [{ type: 'ping' }, 'pong'],
    [{ type: 'query' }, 'status'],
    [{ type: 'stop' }, 'done'],
    [{ type: 'chunk', last: true }, 'error'],
    [{ type: 'subscribe', fps: 'quick' }, 'error'],
    [{ type: 'xml', text: '<bml' }, 'error'],
    [{ type: 'face', lexeme: 'NO_SUCH' }, 'error'],
    [{ type: 'no such' }, 'error'],
  ];
  const tags = cases.map((_, i) => (i % 2 ? i : `"${i}"\n`));
  cases.forEach(([message], i) => client.send({ ...message, tag: tags[i] }));
  const replies = (await client.drain()).filter((reply) => 'tag' in reply);
  assert.deepEqual(replies.map(({ tag, type }) => [tag, type]), cases.map(([, type], i) => [tags[i], type]));
});

test('a warning comes before the final reply, and both have the tag', patient, async (t) => {
  const client = await (await serve(t)).connect();
  const replies = await request(client, { type: 'stop', colour: 'red', tag: 0 });
  assert.deepEqual(replies.map(({ type, tag }) => [type, tag]), [['warning', 0], ['done', 0]]);
});

test('a tag goes to its sender alone, and a message without one gets no done', patient, async (t) => {
  const daemon = await serve(t);
  const [sender, watcher] = [await daemon.connect(), await daemon.connect()];
  await watcher.ask({ type: 'subscribe', events: true, fps: 1 });
  const own = await sender.ask(wait({ tag: 'secret' }));
  const seen = await watcher.first(({ type }) => type === 'accepted');
  assert.deepEqual({ ...seen, tag: 'secret' }, own);
  assert.equal(seen.tag, undefined);

  sender.send({ type: 'stop' });
  assert.deepEqual([...new Set((await sender.drain()).map(({ type }) => type))], ['progress']);
});

test('a tag that is neither a string nor an integer is an error', () => {
  for (const tag of [1.5, '', {}, true, 'x'.repeat(257)]) {
    const [error] = render({ type: 'ping', tag }).ofType('error');
    assert.equal(error.errors[0].path, '/tag');
  }
});

test('a POST repeats its tag', patient, async (t) => {
  const response = await (await serve(t)).post(JSON.stringify(wait({ tag: 7 })));
  assert.equal((await response.json()).tag, 7);
});

test('handles go on across a change of avatar, and a recording replays them', patient, async (t) => {
  const [model, recording] = [scratch(t, 'other.glb'), scratch(t, 'session.jsonl')];
  assert.equal(run(['render', '-o', model, inProject('examples/bow.json')]).status, 0);
  const daemon = await serve(t, ['--avatar', model, '--record', recording]);
  const client = await daemon.connect();
  const before = await client.ask(wait());
  await client.ask({ type: 'avatar', name: 'builtin' });
  const after = await client.ask(wait());
  assert.ok(after.handle > before.handle);
  await request(client, { type: 'stop', handle: after.handle, tag: 1 });
  daemon.child.kill('SIGTERM');
  await once(daemon.child, 'close');

  const replay = run(['render', recording]);
  assert.equal(replay.status, 0, replay.stderr);
  assert.deepEqual(jsonLines(replay.stdout).filter(isEnd).map(({ handle }) => handle), [before.handle, after.handle]);
});

// The daemon's voice workers: what they make first, how far ahead, and a service that streams.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { mockKey, openAiMock, refuse, stream } from '../openai-mock.js';
import { LISTEN } from '../play.js';
import { heardIn } from '../sound.js';
import { endOf, jsonLines, patient, run, scratch, serve } from '../support.js';

const say = (text, more) => ({ type: 'speech', id: 'line', say: text, reportWords: true, ...more });
const withEnvironment = (mock) => ['env', ...Object.entries(mock.env).map((entry) => entry.join('='))];

/** Makes the mock hold its next answer back. `asked` resolves to the function that lets it go. */
function holdNext(mock, firstBytes = 0) {
  return new Promise((asked) => {
    mock.script.push(async (response, samples) => {
      await stream(response, samples.subarray(0, firstBytes));
      await new Promise((release) => asked(release));
      await stream(response, samples.subarray(firstBytes));
      response.end();
    });
  });
}

test('what is needed soonest is made first, across characters, and what is far off is not made yet', patient, async (t) => {
  const mock = await openAiMock(t);
  const daemon = await serve(t, ['--voice', 'openai', '--voice-workers', '1'], withEnvironment(mock));
  const clients = await Promise.all(['a', 'b', 'c', 'd', 'e'].map((name) => daemon.connect(`/characters/${name}`)));
  const held = holdNext(mock);
  await clients[0].ask(say('First.'));
  const release = await held;
  for (const [index, text, start] of [[1, 'Never.', 3000], [2, 'Later.', 12], [3, 'Soon.', 6], [4, 'Now.', 0]]) {
    await clients[index].ask({ data: [{ type: 'wait', end: start }] });
    await clients[index].ask({ composition: 'APPEND', data: [say(text)] });
  }
  release();
  await clients[2].first(({ type }) => type === 'scheduled');
  await clients[4].first(({ sync }) => sync === 'line:end');
  assert.deepEqual(mock.requests.map(({ body }) => body.input), ['First.', 'Now.', 'Soon.', 'Later.']);
});

test('a long queue is made a little ahead, in little memory', patient, async (t) => {
  const daemon = await serve(t, ['--max-memory-bytes', '12000000']);
  const client = await daemon.connect();
  for (let count = 0; count < 300; count++) client.send({ id: `b${count}`, composition: 'APPEND', data: [say(count ? 'This is one more sentence of a long story.' : 'Well.')] });
  const seen = await client.until(({ id, sync }) => id === 'b1' && sync === 'line:more');
  assert.deepEqual(seen.filter(({ type }) => type === 'error'), []);
  const made = (await daemon.metrics()).bmld_sentences_total;
  assert.ok(made >= 2 && made < 20, `${made}`);
});

test('a service’s audio plays as it comes, a stalled request holds up no other, and its key is kept secret', patient, async (t) => {
  const mock = await openAiMock(t);
  const record = scratch(t, 'run.jsonl');
  const daemon = await serve(t, ['--voice', 'openai', '--record', record], withEnvironment(mock));
  const [client, other] = [await daemon.connect(), await daemon.connect('/characters/other')];
  await client.ask(LISTEN);
  const held = holdNext(mock, 12000);
  client.send(say('Hello there.'));
  const live = await client.until(({ type }) => type === 'audio');
  other.send(say('Hi.'));
  await other.first(endOf('line'));
  (await held)();
  live.push(...(await client.until(endOf('line'))));
  assert.deepEqual(live.filter(({ sync }) => /^line:(hello|there)/.test(sync)).length, 2);

  mock.script.push((response) => refuse(response, 401, `Incorrect API key provided: ${mockKey}`));
  client.send({ id: 'denied', data: [say('No.')] });
  const failed = await client.until(endOf('denied'));
  assert.match(failed.find(({ type }) => type === 'error').errors[0].message, /401/);
  assert.ok(!(JSON.stringify(failed) + daemon.errors.text + readFileSync(record, 'utf8')).includes(mockKey.slice(-12)));

  const requests = mock.requests.length;
  const lines = jsonLines(readFileSync(record, 'utf8'));
  const wav = scratch(t, 'voice.wav');
  run(['render', '--wav', wav, record]);
  assert.ok(readFileSync(wav).includes(Buffer.from(heardIn(live).subarray(0, 2000).buffer, 0, 4000)));
  assert.deepEqual([lines[0].version, mock.requests.length], [3, requests]);
});

test('what was made before an engine failed is played first', patient, async (t) => {
  const mock = await openAiMock(t);
  const client = await (await serve(t, ['--voice', 'openai'], withEnvironment(mock))).connect();
  const answer = (response, samples) => stream(response, samples).then(() => response.end());
  mock.script.push(answer, answer, (response) => refuse(response, 429, 'Slow down', { headers: { 'retry-after': '20' } }));
  client.send(say('Go on. Do so. Not this.'));
  const seen = await client.until(endOf('line'));
  assert.match(seen.at(-2).errors[0].message, /429/);
  assert.deepEqual([seen.at(-1).heard, seen.at(-1).interrupted], ['Go on. Do so.', true]);
});

test('a voice that cannot be started stops the daemon from starting, with the cause', (t) => {
  const engine = scratch(t, 'broken');
  writeFileSync(engine, '#!/bin/sh\necho \'{"error":"no model here"}\'\n', { mode: 0o755 });
  for (const [flag, cause] of [[engine, /no model here/], ['flight', /no engine "flight"/]]) {
    const { status, stderr } = run(['serve', '--port', '0', '--voice', flag]);
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
  assert.match(run(['voices']).stdout, /^flite:slt\ten-US\n[^]*\nespeak-ng:de\tde\n/);
});

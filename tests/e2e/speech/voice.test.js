// The built-in voice, and its worker process.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { areLipsShut, base64, heardIn, jawOf, timings, vowels } from '../sound.js';
import { endOf, isFrame, jsonLines, patient, render, run, scratch, serve } from '../support.js';

const LISTEN = { type: 'subscribe', audio: true };
const say = (text, more) => ({ type: 'speech', id: 'line', say: text, reportWords: true, ...more });
const points = (messages) => messages.filter(({ sync }) => sync?.startsWith('line:')).map(({ sync }) => sync.slice(5));
const loudness = (samples) => Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
const workerOf = ({ child }) => Number(readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8'));

test('a sentence is heard, and the lips shut on its m and open on its vowel', () => {
  const input = [LISTEN, say('Ah, <sync id="m"/> mama.')].map((message) => JSON.stringify(message)).join('\n');
  const { lines, ofType, stdout } = render(input, '--no-idle', '--fps', '100');
  const mark = lines.find(({ sync }) => sync === 'line:m').t;
  const during = (from, until) => ofType('frame').filter(({ t }) => t >= from && t < until);
  assert.deepEqual(points(lines), ['start', 'ah', 'm', 'mama', 'end']);
  assert.ok(during(mark, mark + 0.12).some(areLipsShut) && !during(0, mark - 0.05).some(areLipsShut));
  assert.ok(during(0.1, 0.3).some((frame) => jawOf(frame) > 0.4));
  const sound = heardIn(lines);
  assert.ok(loudness(sound.subarray(0.12 * 16000, 0.25 * 16000)) > 20 * loudness(sound.subarray(0, 400)));
  assert.ok(Math.abs(sound.length / 16000 - ofType('accepted')[0].end) < 1e-4);
  assert.equal(render(input, '--no-idle', '--fps', '100').stdout, stdout);
});

test('text as people and language models write it keeps every word, in order, each with its own time', () => {
  const text = '“Café”—it’s $4.50 — Dr. Ng said… **really** 😀 (a < b)?\n\n- Yes: the end. 世 ok';
  const { lines } = render(say(text), '--fps', '1');
  assert.deepEqual(points(lines), ['start', 'café', "it's", '4.50', 'dr', 'ng', 'said', 'really', 'a', 'b', 'yes', 'the', 'end#1', '世', 'ok', 'end']);
  const times = lines.filter(({ sync }) => sync?.startsWith('line:') && sync !== 'line:世').map(({ t }) => t);
  assert.ok(times.slice(1).every((time, index) => time - times[index] > 0.02), `${times}`);
  assert.deepEqual(points(render(say('... <sync id="a"/>')).lines), ['start', 'a', 'end']);
});

test('the daemon gives the same audio as render, and only to subscribers who ask for it', patient, async (t) => {
  const daemon = await serve(t);
  const [sender, listener, watcher] = [await daemon.connect(), await daemon.connect(), await daemon.connect()];
  await listener.ask({ ...LISTEN, events: true, fps: 5 });
  await watcher.ask({ type: 'subscribe', events: true, fps: 5 });
  const blocks = [
    { id: 'a', data: [say('Hi. You.'), { type: 'gesture', id: 'beat', lexeme: 'BEAT', stroke: 'line:you', duration: 0.5 }] },
    { id: 'b', composition: 'APPEND', data: [say('Go.')] },
  ];
  for (const block of blocks) sender.send(block);
  const told = await sender.until(endOf('b'));
  const heard = await listener.until(endOf('b'));
  const offline = render([LISTEN, ...blocks].map((message) => JSON.stringify(message)).join('\n'));
  const timeOf = (name) => told.find(({ sync }) => sync === name).t;
  assert.equal(told[0].end, null);
  assert.deepEqual(heardIn(heard), heardIn(offline.lines));
  assert.deepEqual([timeOf('beat:stroke'), heard.find(({ pcm }) => pcm).t], [timeOf('line:you'), timeOf('line:start')]);
  const { start, end } = told.find(({ type, id }) => type === 'scheduled' && id === 'a');
  assert.deepEqual([start, end], [timeOf('start'), timeOf('end')]);
  assert.ok([...told, ...(await watcher.until(endOf('b')))].every(({ type }) => type !== 'audio'));
});

test('whoever stops a speech is told the word that was reached, by socket or by POST', patient, async (t) => {
  const daemon = await serve(t);
  const [sender, other] = [await daemon.connect(), await daemon.connect()];
  const words = timings(['One,', 0, 0.1], ['two', 0.1, 500], ['three.', 500, 501]);
  const stoppers = [() => (other.send({ type: 'stop' }), other.next()), async () => (await daemon.post('{"type":"stop"}')).json()];
  for (const stop of stoppers) {
    sender.send({ type: 'speech', id: 'line', words, reportWords: true });
    await sender.first(({ sync }) => sync === 'line:two');
    const answer = await stop();
    assert.deepEqual([answer.word, answer.wordIndex, answer.heard], ['two', 1, 'One, two']);
    assert.deepEqual(await sender.first(endOf('line')), answer);
  }
});

test('frames go on while the worker is stuck, and its death costs one error', patient, async (t) => {
  const record = scratch(t, 'run.jsonl');
  const daemon = await serve(t, ['--record', record]);
  const client = await daemon.connect();
  const worker = workerOf(daemon);
  process.kill(worker, 'SIGSTOP');
  await client.ask({ type: 'subscribe' });
  await client.ask({ id: 'lost', data: [say('Lost.')] });
  await client.ask({ id: 'kept', composition: 'APPEND', data: [say('Hi.')] });
  const { seq } = await client.first(isFrame);
  await client.first((frame) => frame.seq > seq + 5);
  process.kill(worker, 'SIGKILL');
  const seen = await client.until(endOf('kept'));
  const errors = seen.filter(({ type }) => type === 'error');
  assert.deepEqual(errors.map(({ id, late }) => [id, late]), [['lost', true]]);
  assert.match(errors[0].errors[0].message, /the voice failed/);
  assert.deepEqual([seen.find(endOf('lost')).interrupted, points(seen)], [true, ['start', 'hi', 'end']]);
  assert.notEqual(workerOf(daemon), worker);
  assert.equal((await daemon.metrics()).bmld_voice_failures_total, 1);

  const replay = run(['render', record]);
  assert.deepEqual([replay.status, jsonLines(replay.stdout).filter(({ type }) => type === 'error')], [1, errors]);
});

test('one character’s long speech does not keep another waiting, and stopped speech is not synthesized', patient, async (t) => {
  const daemon = await serve(t);
  const [bore, other] = [await daemon.connect('/characters/bore'), await daemon.connect()];
  await bore.ask(say('This goes on and on. '.repeat(1500)));
  await other.ask(say('Hi.'));
  await other.first(({ type }) => type === 'scheduled');
  assert.ok(!(await bore.drain()).some(({ type }) => type === 'scheduled'));
  bore.send({ type: 'stop' });
  await bore.first(endOf('line'));
  const before = (await daemon.metrics()).bmld_sentences_total;
  await other.first(endOf('line'));
  await other.ask(say('Bye.'));
  await other.first(({ type }) => type === 'scheduled');
  assert.ok((await daemon.metrics()).bmld_sentences_total <= before + 2);
});

test('a recording replays the voice, a stream and a target exactly, without the voice', patient, async (t) => {
  const record = scratch(t, 'run.jsonl');
  const daemon = await serve(t, ['--record', record, '--life', '0.7', '--seed', '4']);
  const client = await daemon.connect();
  await client.ask(LISTEN);
  const messages = [
    { type: 'target', name: 'it', position: [1, 1, 2] },
    [say('Hi. It.'), { type: 'pointing', target: 'it', stroke: 'line:it', duration: 0.6 }],
    { id: 's', composition: 'APPEND', data: [{ type: 'speech', stream: true, sampleRate: 16000 }] },
    { type: 'chunk', id: 's', audio: base64(vowels(0.3, [[0.05, 0.25]])), last: true },
  ];
  for (const message of messages) client.send(message);
  const live = await client.until(endOf('s'));
  const wav = scratch(t, 'voice.wav');
  const replayed = jsonLines(run(['render', '--wav', wav, record]).stdout);
  const shown = new Set(live.filter(isFrame).map(({ seq }) => seq));
  assert.deepEqual(replayed.filter(({ seq }) => shown.has(seq)), live.filter(isFrame));
  assert.deepEqual(replayed.filter(({ sync }) => sync), live.filter(({ sync }) => sync));
  assert.ok(readFileSync(wav).includes(Buffer.from(live.filter(({ pcm }) => pcm)[5].pcm, 'base64')));
  assert.equal(jsonLines(readFileSync(record, 'utf8')).filter(({ event }) => event === 'voiced').length, 2);
});

test('audio counts against the memory limit and open streams against theirs, and a stop frees both', patient, async (t) => {
  const daemon = await serve(t, ['--max-memory-bytes', '2000000']);
  const client = await daemon.connect();
  const stream = { type: 'speech', stream: true, sampleRate: 16000 };
  await client.ask(stream);
  for (let count = 0; count < 20; count++) client.send({ type: 'chunk', audio: base64(new Int16Array(50000)) });
  assert.match((await client.first(({ type }) => type === 'error')).errors[0].message, /--max-memory-bytes/);
  client.send({ type: 'stop' });
  await client.drain();
  for (let count = 0; count < 101; count++) client.send(stream);
  const replies = (await client.drain()).filter(({ type }) => type !== 'progress');
  assert.deepEqual([replies.length, replies.filter(({ type }) => type === 'error').length], [101, 1]);
  assert.match(replies.at(-1).errors[0].message, /limit of 100 blocks/);
  client.send({ type: 'stop' });
  await daemon.metricsUntil((metrics) => metrics.bmld_held_bytes === 0);
});

// Text that is still being written, and text as a language model writes it.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { LISTEN, cutAnywhere, gapsIn, near, play } from '../play.js';
import { base64, timings, vowels } from '../sound.js';
import { endOf, inProject, jsonLines, patient, run, scratch, serve } from '../support.js';
import { seeded } from '../voices.js';

const STREAM = { type: 'speech', id: 'line', stream: true, reportWords: true };
const say = (text, more) => ({ type: 'speech', id: 'line', say: text, reportWords: true, ...more });
const chunks = (pieces, step) => pieces.map((piece, index) => ({ type: 'chunk', say: piece, at: index * step, last: index === pieces.length - 1 }));
const ANSWER = '**That is a good question!** It costs $1,250.50, see [the list](https://example.org/a.b?c=1,2).\n- Dr. Ng came at 3:05.\n- Tom &amp; <sync id="ann"/>Ann left 😀';

test('a text sounds the same whether it is whole or cut anywhere, and has no gaps', () => {
  const whole = play([say(ANSWER)]);
  assert.deepEqual(whole.complaints, []);
  const below = seeded(5);
  for (const longest of [1, 4, 11]) {
    const streamed = play([STREAM, ...chunks(cutAnywhere(ANSWER, longest, below), 0.002)]);
    assert.deepEqual([streamed.complaints, streamed.points, gapsIn(streamed.lines)], [[], whole.points, []]);
    assert.deepEqual(streamed.sound.filter(Boolean), whole.sound.filter(Boolean)); // a pause may be chosen before it is known that a list follows
  }
});

test('speech begins with the first clause, and goes on by clauses only if it would run out', () => {
  const pieces = (late) => [{ say: 'Well th', at: 0 }, { say: 'en,', at: 1 }, { say: ' let me see, ', at: 1.1 }, { say: 'it is here.', at: late, last: true }];
  const { timeOf, lines } = play([STREAM, ...pieces(9).map((piece) => ({ type: 'chunk', ...piece }))]);
  assert.equal(timeOf('line:start'), 1);
  assert.ok(timeOf('line:see') < 3 && timeOf('line:it') > 9);
  assert.deepEqual(gapsIn(lines).map(([, end]) => Math.round(end)), [9]);
});

test('a full stop that ends the text so far ends its sentence after a moment, and one in a number waits', () => {
  const startOf = (text) => play([STREAM, { type: 'chunk', say: text }, { type: 'chunk', last: true, at: 5 }]).timeOf('line:start');
  assert.deepEqual(['Let me check.', 'It is 3.', 'Let me che'].map(startOf), [0.08, 2, 5]);
  const late = play([STREAM, ...chunks(['It is 3.', '14 now.'], 1)]);
  assert.deepEqual(late.sound, play([say('It is 3.14 now.')]).sound);
});

test('a clause ends at the punctuation of any script, and in Thai at a space', () => {
  const openings = [['zh', '今天天气很好。'], ['ja', 'こんにちは、'], ['hi', 'आप कैसे हैं। मैं '], ['ar', 'كيف حالك؟ أنا '], ['th', 'สวัสดีครับ วัน'], ['en', 'Well… I can '], ['en', 'Sure — I can ']];
  for (const [lang, text] of openings) {
    assert.equal(play([{ ...STREAM, lang }, { type: 'chunk', say: text }, { type: 'chunk', last: true, at: 5 }], '--fps', '1').timeOf('line:start'), 0, text);
  }
  const line = say('你好，今天很好。「我们走！」然后', { lang: 'zh' });
  const { word, heard } = play([line, { type: 'stop', at: play([line]).timeOf('line:今') - 0.05 }]).ending();
  assert.deepEqual([word, heard], ['好', '你好，']);
});

test('a text may be cut inside a surrogate pair, as JavaScript cuts it', () => {
  const text = 'Hello 😀😀 there, 𝒜 "😀" bye';
  const input = [STREAM, ...chunks(text.split(''), 0)];
  assert.equal(play([...input, { type: 'stop', at: play(input).timeOf('line:bye') + 0.05 }]).ending().heard, text);
  assert.match(play([STREAM, ...chunks(['Hi \ud83d', 'you'], 0)]).complaints[0].message, /half of a surrogate pair/);
});

test('heard is the turn so far, as it was written', () => {
  const input = [STREAM, ...chunks(cutAnywhere(ANSWER, 3, seeded(2)), 0.01)];
  const { timeOf } = play(input);
  const heardAt = (word) => play([...input, { type: 'stop', at: timeOf(`line:${word}`) + 0.02 }]).ending();
  const { heard, word, wordIndex } = heardAt('ng');
  assert.deepEqual([heard, word, wordIndex], [ANSWER.slice(0, ANSWER.indexOf(' came')), 'Ng', 12]);
  assert.equal(heardAt('left').heard, ANSWER.replace('<sync id="ann"/>', ''));
});

test('a gesture lands on a word that comes later in the stream, and the planner follows the text', () => {
  const beat = { type: 'gesture', id: 'beat', lexeme: 'BEAT', stroke: 'line:river' };
  const text = 'If you walk down this street for a while, you will come to the river. Congratulations, that is wonderful news!';
  const pieces = chunks(cutAnywhere(text, 5, seeded(3)), 0.02);
  const { timeOf, complaints, frames } = play([[{ ...STREAM, expressivity: 1 }, beat], ...pieces]);
  assert.deepEqual([complaints, timeOf('beat:stroke')], [[], timeOf('line:river')]);
  const smile = (from, until) => Math.max(...frames.filter(({ t }) => t > from && t < until).map(({ weights }) => weights.cheekSquintLeft ?? 0));
  assert.ok(smile(timeOf('line:congratulations'), timeOf('line:end')) > smile(0, timeOf('line:come')) + 0.05);
});

test('the first chunk decides between text and audio, and a stream that stops is spoken to its end', () => {
  const audio = { type: 'chunk', audio: base64(vowels(0.2, [[0, 0.2]])), sampleRate: 16000 };
  const mixed = play([STREAM, { type: 'chunk', say: 'Hi th' }, audio, { type: 'chunk', say: 'ere' }]);
  assert.match(mixed.complaints[0].message, /this stream is of text/);
  assert.match(mixed.complaints[1].message, /no text has come for 10 seconds/);
  assert.deepEqual([mixed.points, mixed.timeOf('line:start')], [['start', 'hi', 'there', 'end'], 10]);
  const marked = play([{ ...STREAM, say: 'Ah <sync id="m"/> oh' }, { ...audio, words: timings(['Ah', 0, 0.1], ['oh', 0.1, 0.2]), last: true }]);
  assert.deepEqual([marked.sound.length, marked.complaints], [3200, []]);
  near(marked.timeOf('line:m'), 0.1);
  assert.deepEqual(play([{ ...STREAM, say: 'Hi.' }, { type: 'chunk', last: true }]).sound, play([say('Hi.')]).sound);
});

test('what cannot be spoken gets a warning, and text with nothing to speak says so', () => {
  const messagesFor = (text) => play([say(text)]).complaints.map(({ message }) => message).join('\n');
  assert.match(messagesFor('Run this:\n\n```sh\nrm -r x\n```\n\nDone.'), /^[^\n]*code[^\n]*$/);
  for (const text of ['...', '😀', '---', '```\nx\n```']) assert.match(messagesFor(text), /nothing to speak/, text);
  assert.match(play([STREAM, ...chunks(['😀', ' '], 0)]).complaints[0].message, /nothing to speak/);
  assert.equal(messagesFor(`See [this](https://example.org/${'a'.repeat(250)}) or <https://example.org>, in \`List<T>\`.`), '');
});

const READINGS = inProject('../shared/speech/readings.tsv');
test('ordinary lines sound exactly as their right readings do', { skip: !existsSync(READINGS) && '../shared is absent' }, () => {
  const rows = readFileSync(READINGS, 'utf8').trim().split('\n').slice(1).map((line) => line.split('\t'));
  const soundOf = (column) => play(rows.map((row) => ({ composition: 'APPEND', data: [say(row[column])] })), '--fps', '1').sound;
  assert.deepEqual(soundOf(0), soundOf(1));
});

test('voice, lang and rate go by speech or by character', () => {
  const lengthOf = (...messages) => play(messages).ending().t;
  const rateOf = (...messages) => play(messages).ofType('audio')[0].sampleRate;
  const [line, german] = [say('Here we go again today.'), say('Es sind 25 Grad.')];
  near(lengthOf({ ...line, rate: 0.5 }) / lengthOf(line), 2, 0.25);
  assert.equal(lengthOf({ type: 'voice', rate: 0.5 }, line), lengthOf({ ...line, rate: 0.5 }));
  assert.equal(lengthOf({ type: 'voice', rate: 0.5 }, { type: 'voice' }, line), lengthOf(line));
  assert.deepEqual(play([{ type: 'voice', lang: 'de' }, german]).sound, play([{ ...german, voice: 'espeak-ng:de' }]).sound);
  assert.deepEqual([rateOf(line), rateOf({ type: 'voice', voice: 'flite:rms' }, { ...german, lang: 'de_DE' })], [16000, 22050]);
  const wrong = play([{ ...line, voice: 'flight' }]);
  assert.deepEqual([wrong.status, wrong.sound.length], [1, 0]);
  assert.match(wrong.complaints[0].message, /"flight".*nearest is "flite/);
});

test('in a script without spaces, heard grows a character at a time', () => {
  const line = say('今天天气很好。我们去公园。', { lang: 'zh' });
  const { timeOf, complaints } = play([line]);
  assert.deepEqual(complaints, []);
  assert.equal(play([line, { type: 'stop', at: timeOf('line:们') + 0.01 }]).ending().heard, '今天天气很好。我们');
});

test('the daemon speaks a stream before it ends, lists its voices, and records what replays with no engine', patient, async (t) => {
  const record = scratch(t, 'run.jsonl');
  const daemon = await serve(t, ['--record', record, '--voice', inProject('examples/engine.py')]);
  const client = await daemon.connect();
  const { voices } = await client.ask({ type: 'list' });
  assert.deepEqual(voices[0], { name: 'engine:beep', lang: '*' });
  assert.ok(voices.some(({ name }) => name === 'flite:slt') && new Set(voices.map(({ lang }) => lang)).size > 100);
  assert.match((await client.ask({ type: 'voice', voice: 'flight:slt' })).errors[0].message, /nearest is "flite:slt"/);
  for (const voice of ['espeak-ng:de', 'RMS', 'engine']) assert.equal((await client.ask({ type: 'voice', voice, tag: 1 })).type, 'done');
  assert.equal((await client.ask({ type: 'query' })).voice, 'engine');
  await client.ask(LISTEN);
  const { handle } = await client.ask({ ...STREAM, expressivity: 0.8 });
  for (const piece of ['O', 'h, ', 'n']) client.send({ type: 'chunk', handle, say: piece });
  const live = await client.until(({ sync }) => sync === 'line:oh');
  client.send({ type: 'chunk', handle, say: 'o.', last: true });
  live.push(...(await client.until(endOf('line'))));
  const replayed = jsonLines(run(['render', record]).stdout);
  const shown = new Set(live.map(({ seq }) => seq));
  for (const kind of [({ sync }) => sync, ({ type, seq }) => type === 'frame' && shown.has(seq)]) {
    assert.deepEqual(replayed.filter(kind).slice(-live.filter(kind).length), live.filter(kind));
  }
  assert.ok(live.some(({ sync }) => sync === 'line:no'));
});

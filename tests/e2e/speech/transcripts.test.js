// A transcript beside audio. The audio is flite's, in a voice whose own timings are the truth.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cutAnywhere, near, play } from '../play.js';
import { RATE, areLipsShut, base64, jawOf, samplesOf, timings, vowels } from '../sound.js';
import { endOf, inProject, isSanitized, jsonLines, patient, program, run, scratch, serve } from '../support.js';
import { seeded } from '../voices.js';

const TEXT = 'Maybe my **mother** paid $25 for a big map. We all saw her there, at the shore. '.repeat(4).trim();
const speech = (more) => ({ type: 'speech', id: 'line', reportWords: true, ...more });
const truth = play([speech({ say: TEXT, voice: 'flite:rms' })]);
const AUDIO = { audio: base64(truth.sound), sampleRate: RATE };
const WORDS = truth.points.slice(1, -1);

function correlation(a, b) {
  const centred = [a, b].map((values) => values.map((value) => value - values.reduce((sum, each) => sum + each) / values.length));
  const dot = (x, y) => x.reduce((sum, value, index) => sum + value * y[index], 0);
  return dot(...centred) / Math.sqrt(dot(centred[0], centred[0]) * dot(centred[1], centred[1]));
}

function assertAligned(played) {
  const start = played.timeOf('line:start');
  assert.deepEqual([played.complaints, played.points], [[], truth.points]);
  for (const word of WORDS) near(played.timeOf(`line:${word}`) - start, truth.timeOf(`line:${word}`), 0.12);
  const frames = truth.frames.filter(({ t }) => t < truth.ending().t);
  assert.ok(correlation(frames.map(jawOf), frames.map(({ t }) => jawOf(played.at(t + start)))) > 0.85);
  for (const word of WORDS.filter((name) => /^[mpb]/.test(name))) {
    const time = truth.timeOf(`line:${word}`) + start;
    assert.ok(played.frames.some((frame) => frame.t > time - 0.06 && frame.t < time + 0.15 && areLipsShut(frame)), word);
  }
}

test('a transcript times the words, closes the lips, and gives words to refer to and heard', () => {
  assert.ok(truth.ending().t > 20, 'it takes more than one window');
  const line = speech({ ...AUDIO, say: TEXT.replace('big', '<sync id="size"/>big') });
  assertAligned(play([speech({ ...AUDIO, say: TEXT })]));
  const stop = { type: 'stop', at: truth.timeOf('line:25#2') + 0.3 };
  const { timeOf, ending } = play([[line, { type: 'head', id: 'nod', stroke: 'line:shore' }], stop]);
  assert.deepEqual([timeOf('nod:stroke'), timeOf('line:size')], [timeOf('line:shore'), timeOf('line:big')]);
  assert.equal(ending().heard, TEXT.slice(0, TEXT.indexOf('$25', 40) + 3));
});

/** Audio in pieces of 0.2 s at `speed` times real time, and the transcript cut anywhere, `lead` seconds ahead. */
function realtime(speed, lead) {
  const step = RATE / 5;
  const length = truth.sound.length / RATE;
  const sounds = Array.from({ length: Math.ceil(length * 5) }, (_, i) => ({ audio: base64(truth.sound.slice(i * step, (i + 1) * step)), at: i / 5 / speed }));
  const texts = cutAnywhere(TEXT, 7, seeded(4)).map((say, i, { length: count }) => ({ say, at: Math.max(0, ((i / count) * length - lead) / speed) }));
  const chunks = [...sounds, ...texts, { last: true, at: (length + Math.max(0, -lead)) / speed }];
  return [speech({ stream: true, sampleRate: RATE }), ...chunks.map((chunk) => ({ type: 'chunk', ...chunk }))];
}

test('pieces of a transcript beside pieces of audio are aligned as they come, and never hold the sound up', () => {
  for (const lead of [1, -1]) {
    const played = play(realtime(4, lead));
    assert.deepEqual([played.timeOf('line:start'), played.sound, played.points], [0.12, truth.sound, truth.points]);
    for (const word of WORDS.slice(4)) near(played.timeOf(`line:${word}`) - 0.12, truth.timeOf(`line:${word}`), 0.12);
  }
});

test('heard keeps up with audio that comes only just in time', () => {
  for (const word of ['big', 'saw#2']) {
    const { wordIndex, heard } = play([...realtime(1, 1), { type: 'stop', at: truth.timeOf(`line:${word}`) + 0.2 }]).ending();
    assert.ok(Math.abs(wordIndex - WORDS.indexOf(word)) <= 1 && TEXT.startsWith(heard), `${word}: ${heard}`);
  }
});

test('words that the sender has timed keep their times, and get their phonemes', () => {
  const starts = [...WORDS.map((word) => truth.timeOf(`line:${word}`)), truth.ending().t];
  const words = timings(...TEXT.split(' ').map((word, index) => [word, starts[index], starts[index + 1]]));
  const played = play([speech({ ...AUDIO, words })]);
  assertAligned(played);
  assert.deepEqual(WORDS.map((word) => played.timeOf(`line:${word}`)), starts.slice(0, -1));
});

test('a transcript that does not fit its audio is estimated, with a warning, and the sound is played', () => {
  const sound = vowels(2, [[0.2, 1.8]]);
  const { complaints, points, sound: heard } = play([speech({ audio: base64(sound), sampleRate: RATE, say: 'Six fresh fish sticks sizzle' })]);
  assert.deepEqual([complaints.map(({ path }) => path), points.length, heard], [['/say'], 7, sound]);
});

test('a transcript in another script is not taken for English', () => {
  const text = 'Сегодня очень хорошая погода. Мы пойдём гулять в большой парк.';
  const spoken = play([speech({ say: text, lang: 'ru' })]);
  const audio = { audio: base64(spoken.sound), sampleRate: spoken.ofType('audio')[0].sampleRate };
  const { wordIndex } = play([speech({ stream: true, say: `${text} `, ...audio }), { type: 'stop', at: spoken.timeOf('line:погода') + 0.1 }]).ending();
  assert.ok(Math.abs(wordIndex - 3) <= 1, `${wordIndex}`);
});

test('the daemon aligns in a worker, as render does, and its recording replays the same', patient, async (t) => {
  const record = scratch(t, 'run.jsonl');
  const daemon = await serve(t, ['--record', record]);
  const client = await daemon.connect();
  const line = speech({ audio: base64(truth.sound.slice(0, truth.timeOf('line:paid') * RATE)), sampleRate: RATE, say: 'Maybe my mother' });
  client.send(line);
  const live = (await client.until(endOf('line'))).filter(({ sync }) => sync);
  near(live.find(({ sync }) => sync === 'line:mother').t - live[0].t, play([line]).timeOf('line:mother'));
  assert.deepEqual(jsonLines(run(['render', record]).stdout).filter(({ sync }) => sync), live);
});

const JUDGE = inProject('../shared/judge/lips.mjs');
const PEOPLE = inProject('../shared/people/speech');

/** Whether 10 ms of it are nearly full scale, and ordinary when read one byte later. */
function hasSlippedByte(bytes) {
  const level = (start) => samplesOf(bytes.subarray(start, start + 320)).reduce((sum, sample) => sum + Math.abs(sample), 0) / 160;
  return Array.from({ length: (bytes.length - 400) / 320 }, (_, index) => 44 + 320 * index).some((start) => level(start) > 11000 && level(start + 1) < 6000);
}

const skip = (!existsSync(JUDGE) && '../shared is absent') || (isSanitized() && 'the figures are the same without sanitizers');
test('on the intact recordings of people, the lips are right from phones, from text and from sound', { skip }, (t) => {
  const folder = scratch(t, '');
  const intact = readdirSync(PEOPLE).filter((name) => name.endsWith('.wav') && !hasSlippedByte(readFileSync(join(PEOPLE, name))));
  for (const name of intact.flatMap((wav) => [wav, wav.replace(/wav$/, 'json')])) symlinkSync(join(PEOPLE, name), join(folder, name));
  const { status, stdout } = spawnSync(process.execPath, [JUDGE, program, '--speech', folder], { encoding: 'utf8' });
  assert.ok(status === 0 && intact.length > 30, stdout);
});

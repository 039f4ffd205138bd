// Lips from sound alone, against the same speech's phonemes. The network was not trained on this voice.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { RATE, areLipsShut, readWav } from '../sound.js';
import { render } from '../support.js';

/** @typedef {{ value: string, start: number, end: number }} Phoneme */
/** @typedef {{ samples: ArrayLike<number>, sampleRate: number, phonemes?: Phoneme[] }} Take */
/** @typedef {{ t: number, weights: Record<string, number> }} Frame */

const FPS = 50;

/** @type {(text: string) => Required<Take>} */
function speak(text) {
  const folder = mkdtempSync(join(tmpdir(), 'bmld-lipsync-'));
  const file = join(folder, 'speech.wav');
  const ends = execFileSync('flite', ['-voice', 'rms', '-psdur', '-t', text, '-o', file], { encoding: 'utf8' });
  const { rate, samples } = readWav(readFileSync(file));
  rmSync(folder, { recursive: true });
  const rows = ends.trim().split(' ').map((row) => row.split(':'));
  const phonemes = rows.map(([name, end], i) => ({ value: name.toUpperCase(), start: Number(rows[i - 1]?.[1] ?? 0), end: Number(end) }));
  return { samples, sampleRate: rate, phonemes };
}

/** @type {(take: Take) => Frame[]} */
function framesOf({ samples, ...rest }) {
  const audio = Buffer.from(Int16Array.from(samples, (value) => Math.max(-32768, Math.min(Math.round(value), 32767))).buffer).toString('base64');
  const message = { type: 'behaviours', data: [{ type: 'speech', audio, ...rest }] };
  const duration = String(samples.length / rest.sampleRate);
  const { status, ofType } = render(message, '--no-idle', '--fps', String(FPS), '--duration', duration);
  assert.equal(status, 0);
  assert.deepEqual(ofType('accepted')[0].warnings ?? [], []);
  return ofType('frame');
}

/** @type {(take: Take) => Frame[]} */
const heard = ({ samples, sampleRate }) => framesOf({ samples, sampleRate });

/** @type {(frames: Frame[], shape?: string) => number[]} */
const curve = (frames, shape = 'jawOpen') => frames.map(({ weights }) => weights[shape] ?? 0);

/** @type {(values: number[]) => number} */
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** @type {(a: number[], b: number[]) => number} */
const covariance = (a, b) => mean(a.map((value, i) => value * b[i])) - mean(a) * mean(b);

/** @type {(a: number[], b: number[]) => number} */
const correlation = (a, b) => covariance(a, b) / Math.sqrt(covariance(a, a) * covariance(b, b));

/** @type {(a: number[], b: number[]) => number} */
const distance = (a, b) => Math.sqrt(mean(a.map((value, i) => (value - (b[i] ?? 0)) ** 2)));

/**
 * The frames at the middles of some phonemes, leaving out those too short to reach their shape.
 * @type {(frames: Frame[], phonemes: Phoneme[], names: RegExp) => Frame[]}
 */
const middlesOf = (frames, phonemes, names) =>
  phonemes.filter(({ value, start, end }) => names.test(value) && end - start >= 0.08).map(({ start, end }) => frames[Math.round(((start + end) / 2) * FPS)]);

/**
 * The fraction of some phonemes in which, or within 30 ms of which, a frame shows something.
 * @type {(frames: Frame[], phonemes: Phoneme[], names: RegExp, shows: (frame: Frame) => boolean) => number}
 */
const showing = (frames, phonemes, names, shows) =>
  mean(phonemes.filter(({ value }) => names.test(value)).map(({ start, end }) =>
    Number(frames.some((frame) => frame.t > start - 0.03 && frame.t < end + 0.03 && shows(frame)))));

/** @type {(frame: Frame) => boolean} */
const isBiting = ({ weights }) => weights.mouthRollLower - (weights.mouthRollUpper ?? 0) > 0.25;

/** @type {(frames: Frame[]) => number} */
const largestShape = (frames) =>
  Math.max(0, ...frames.flatMap(({ weights }) => Object.entries(weights).filter(([shape]) => /^(jaw|mouth|tongue)/.test(shape)).map(([, weight]) => weight)));

/**
 * By a windowed sinc.
 * @type {(take: Take, sampleRate: number) => Take}
 */
function resampled(take, sampleRate) {
  const step = take.sampleRate / sampleRate;
  const stretch = Math.max(step, 1);
  const reach = 12 * stretch;
  const samples = Float32Array.from({ length: take.samples.length / step }, (_, index) => {
    let sum = 0;
    for (let i = Math.max(Math.ceil(index * step - reach), 0); i < index * step + reach; i++) {
      const offset = i - index * step;
      const angle = (Math.PI * offset) / stretch;
      sum += (take.samples[i] ?? 0) * (angle ? Math.sin(angle) / angle : 1) * (1 - (offset / reach) ** 2) ** 2;
    }
    return sum / stretch;
  });
  return { samples, sampleRate };
}

/**
 * Seeded, from -1 to 1 when white. The more that is `kept` of each sample, the deeper it is.
 * @type {(kept: number) => () => number}
 */
function noise(kept) {
  let seed = 1;
  let value = 0;
  return () => {
    seed = (seed * 48271) % 2147483647;
    return (value = kept * value + Math.sqrt(1 - kept ** 2) * (seed / 2 ** 30 - 1));
  };
}

const story = speak(
  'Tomorrow my mother will buy some food at the market. Before five, we move a few boxes of paper over to the farm. ' +
    'Maybe Bob can find a map of the river, if he has enough time for coffee.',
);
const timedJaw = curve(framesOf(story));

/** @type {Record<string, Take>} */
const tellings = {
  'a voice': story,
  'a voice by telephone': resampled(story, 8000),
  'a voice in noise': { ...story, samples: ((next) => Float32Array.from(story.samples, (value) => value + 250 * next()))(noise(0.8)) },
};

for (const [name, take] of Object.entries(tellings)) {
  test(`the lips follow the sound of ${name}`, (context) => {
    const frames = heard(take);
    const jaw = curve(frames);
    const [vowels, rounded, spread] = [/^(A[AEOWY]|E[HY]|IY|OW)$/, /^(UW|OW|AO)$/, /^(IY|IH|EY)$/].map((names) => middlesOf(frames, story.phonemes, names));
    const figures = {
      shut: showing(frames, story.phonemes, /^[PBM]$/, areLipsShut),
      biting: showing(frames, story.phonemes, /^[FV]$/, isBiting),
      closedVowels: mean(vowels.map((frame) => Number(areLipsShut(frame) || isBiting(frame)))),
      jaw: correlation(jaw, timedJaw),
      size: Math.sqrt(covariance(jaw, jaw) / covariance(timedJaw, timedJaw)),
      roundedPucker: mean(curve(rounded, 'mouthPucker')),
      spreadPucker: mean(curve(spread, 'mouthPucker')),
      roundedStretch: mean(curve(rounded, 'mouthStretchLeft')),
      spreadStretch: mean(curve(spread, 'mouthStretchLeft')),
    };
    const report = Object.entries(figures).map(([figure, value]) => `${figure} ${value.toFixed(2)}`).join(', ');
    context.diagnostic(report);
    assert.ok(figures.shut >= 0.7 && figures.biting >= 0.6 && figures.closedVowels <= 0.07, report);
    assert.ok(figures.jaw >= 0.75 && figures.size > 0.7 && figures.size < 1.3, report);
    assert.ok(figures.roundedPucker > 2 * figures.spreadPucker + 0.05, report);
    assert.ok(figures.spreadStretch > 1.5 * figures.roundedStretch, report);
  });
}

const line = speak('My cousin put the soup over here.');
const lineFrames = heard(line);

/** @type {(take: Take, name: string) => void} */
function assertSameLips(take, name) {
  const frames = heard(take);
  for (const shape of ['jawOpen', 'mouthPucker', 'mouthStretchLeft']) {
    const apart = distance(curve(frames, shape), curve(lineFrames, shape));
    assert.ok(apart < 0.02, `${name}: ${shape} is ${apart} off`);
  }
}

test('the level of the recording makes no difference', () => {
  for (const decibels of [-10, -30]) {
    const samples = Float32Array.from(line.samples, (value) => value * 10 ** (decibels / 20));
    assertSameLips({ ...line, samples }, `${decibels} dB`);
  }
});

test('the sample rate makes no difference from 16 kHz up', () => {
  for (const rate of [17777, 22050, 24000, 44100, 48000, 96000]) {
    assertSameLips(resampled(line, rate), `${rate} Hz`);
  }
});

test('the lips follow a much deeper or higher voice', () => {
  for (const speed of [0.8, 1.3]) {
    const phonemes = story.phonemes.map(({ value, start, end }) => ({ value, start: start / speed, end: end / speed }));
    const take = { ...story, sampleRate: story.sampleRate * speed, phonemes };
    const jaw = correlation(curve(heard(take)), curve(framesOf(take)));
    assert.ok(jaw >= 0.7, `${jaw} at ${speed} times the speed`);
  }
});

/** @type {(hertz: number, seconds: number) => number} */
const sine = (hertz, seconds) => Math.sin(2 * Math.PI * hertz * seconds);

/** @type {(semitones: number, seconds: number) => number} */
const plucked = (semitones, seconds) =>
  mean([1, 2, 3, 4, 5, 6].map((harmonic) => (Math.exp(-2 * harmonic * seconds) * sine(220 * harmonic * 2 ** (semitones / 12), seconds)) / harmonic));

/** @type {Record<string, (seconds: number) => number>} */
const sounds = {
  'a tone': (seconds) => sine(440, seconds),
  'a dial tone': (seconds) => sine(350, seconds) + sine(440, seconds),
  beeps: (seconds) => (seconds % 0.5 < 0.25 ? sine(1000, seconds) : 0),
  'a siren': (seconds) => sine(700, seconds + 0.04 * sine(1, seconds)),
  'a tune with chords': (seconds) =>
    plucked([12, 16, 19, 17, 14, 11, 12, 7][Math.floor(seconds * 4) % 8], seconds % 0.25) * 2 + plucked(-12, seconds % 1) + plucked(-5, seconds % 1) + plucked(4, seconds % 1),
};

for (const [name, sound] of Object.entries(sounds)) {
  test(`the mouth does not follow ${name}`, () => {
    const frames = heard({ samples: Float32Array.from({ length: 4 * RATE }, (_, i) => 9000 * sound(i / RATE)), sampleRate: RATE });
    const most = largestShape(frames.filter(({ t }) => t > 0.3));
    assert.ok(most <= 0.02, `a shape reaches ${most}`);
  });
}

/** @type {Record<string, (seconds: number) => number>} */
const backgrounds = {
  silence: () => 0,
  'an offset': () => 900,
  hiss: ((next) => () => 200 * next())(noise(0)),
  rumble: ((next) => () => 500 * next())(noise(0.98)),
  hum: (seconds) => 600 * Math.sin(100 * Math.PI * seconds) + 200 * Math.sin(300 * Math.PI * seconds),
};

for (const [name, background] of Object.entries(backgrounds)) {
  test(`the mouth rests in ${name}, before speech and after it`, () => {
    const { sampleRate } = line;
    const [start, end] = [2, 2 + line.phonemes.findLast(({ value }) => value !== 'PAU').end];
    const samples = Float32Array.from(
      { length: (end + 4) * sampleRate },
      (_, i) => background(i / sampleRate) + 0.8 * (line.samples[i - start * sampleRate] ?? 0),
    );
    const frames = heard({ samples, sampleRate });
    const most = largestShape(frames.filter(({ t }) => t < start - 0.1 || t > end + 0.3));
    assert.ok(most <= (name === 'silence' ? 0 : 0.02), `a shape reaches ${most}`);
    assert.ok(correlation(curve(lineFrames), curve(frames.slice(start * FPS, start * FPS + lineFrames.length))) > 0.8);
  });
}

test('a quiet voice is followed after a burst of loud noise', () => {
  const next = noise(0);
  const samples = Float32Array.from({ length: RATE + line.samples.length }, (_, i) => (i < RATE ? 30000 * next() : 0.1 * line.samples[i - RATE]));
  const jaw = correlation(curve(lineFrames), curve(heard({ samples, sampleRate: RATE }).slice(FPS, FPS + lineFrames.length)));
  assert.ok(jaw > 0.8, `${jaw}`);
});

test('a quiet voice is still followed after a bang interrupts it', () => {
  const next = noise(0);
  const { length } = line.samples;
  const samples = Float32Array.from({ length: 2 * length }, (_, i) => (i > length - RATE / 10 && i < length ? 30000 * next() : 0.1 * line.samples[i % length]));
  const jaw = correlation(curve(lineFrames).slice(0, -2), curve(heard({ samples, sampleRate: RATE }).slice(Math.round((length / RATE) * FPS))).slice(0, lineFrames.length - 2));
  assert.ok(jaw > 0.8, `${jaw}`);
});

test('a steady offset is silence at rates that are not a multiple of 16 kHz', () => {
  for (const sampleRate of [8000, 11025, 22050, 37333, 44100]) {
    const frames = heard({ samples: new Int16Array(sampleRate).fill(21844), sampleRate });
    assert.deepEqual(frames.filter(({ weights }) => weights.jawOpen > 0), [], `at ${sampleRate}`);
  }
});

test('no frame depends on sound that comes more than 80 ms later', () => {
  for (const seconds of [0.2, 0.501, 0.861, 1.305]) {
    const next = noise(0.5);
    const samples = Float32Array.from(line.samples, (value, i) => (i < seconds * line.sampleRate ? value : 15000 * next()));
    const frames = heard({ ...line, samples });
    const count = frames.findIndex(({ t }) => t >= seconds - 0.08);
    assert.deepEqual(frames.slice(0, count), lineFrames.slice(0, count));
    assert.notDeepEqual(frames.slice(count, count + 6), lineFrames.slice(count, count + 6));
  }
});

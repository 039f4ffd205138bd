// Lips from sound alone, against lips from the same speech's phonemes. The network was fitted to
// none of these voices, variants or languages, except that other voices spoke English.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { program, render } from '../support.js';

/** @typedef {{ value: string, start: number, end: number }} Phoneme */
/** @typedef {{ samples: ArrayLike<number>, sampleRate: number, phonemes?: Phoneme[] }} Take */
/** @typedef {{ t: number, weights: Record<string, number> }} Frame */

const FPS = 50;

const texts = {
  'de+m3': 'Am Sonntag fuhr mein Bruder mit dem Boot über den See. Die Kinder spielten im Garten, und Oma kochte Suppe für alle.',
  'es+f2': 'Mañana vamos a comprar fruta en el mercado del pueblo. Mi tía vive junto al río, y su casa tiene un jardín muy bonito.',
  'fi+m7': 'Huomenna menemme mummon luokse maalle. Pieni kissa istuu puun alla, ja koira juoksee pitkin rantaa.',
  'hi+f4': 'कल सुबह हम बाज़ार से फूल और दूध लाएँगे। मेरी दादी नदी के पास रहती हैं, और उनका घर बहुत पुराना है।',
  'it+Andy': 'Domani andiamo a mangiare la pizza con due amici. Il mio cane dorme sul muro, e i bambini ridono in cucina.',
  'ja+linda': 'あしたは ともだちと うみに いきます。 ちいさな ねこが まどの そばで ねむって いて、 そらは とても あおいです。',
  'pl+klatt2': 'Jutro rano pójdziemy do lasu na grzyby. Moja babcia mieszka blisko morza, i lubi pić mocną herbatę.',
  'ru+m1': 'Завтра утром мы пойдём на рынок за молоком. Мой друг живёт у реки, и любит читать книги в саду.',
  'sw+steph': 'Kesho asubuhi tutakwenda sokoni kununua matunda. Bibi yangu anaishi karibu na mto, na nyumba yake ni kubwa.',
  'tr+paul': 'Yarın sabah pazara gidip biraz meyve alacağız. Küçük kedi kapının önünde uyuyor, çocuklar okulda oyun oynuyor.',
  rms: 'Tomorrow we are going to the market for some food. My sister lives by the pool, and she keeps two goats in a barn.',
};

/** @type {(voice: string, text: string, pitch?: number) => Required<Take>} */
function speak(voice, text, pitch = 1) {
  const output = execFileSync(join(dirname(program), 'tests/lipsync/speak'), [voice, text, String(pitch)]);
  const split = output.indexOf('\n') + 1;
  const samples = new Int16Array(Uint8Array.from(output.subarray(split)).buffer);
  return { ...JSON.parse(output.toString('utf8', 0, split)), samples };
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
 * A shape's mean weight at the middles of some vowels.
 * @type {(frames: Frame[], phonemes: Phoneme[], vowels: RegExp, shape: string) => number}
 */
function during(frames, phonemes, vowels, shape) {
  const middles = phonemes.filter(({ value }) => vowels.test(value)).map(({ start, end }) => (start + end) / 2);
  return mean(curve(middles.map((seconds) => frames[Math.round(seconds * FPS)]), shape));
}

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

for (const [voice, text] of Object.entries(texts)) {
  test(`the lips follow the sound of ${voice}`, (context) => {
    const take = speak(voice, text);
    const frames = heard(take);
    const [jaw, timedJaw] = [curve(frames), curve(framesOf(take))];
    const inSpeech = (/** @type {number[]} */ values) => values.filter((_, i) => timedJaw[i] > 0);
    const [rounded, spread] = [/^([uʊoɔ][ː\p{Mark}]*|uw|ow|ao)$/u, /^([iɪe][ː\p{Mark}]*|iy|ih|ey)$/u];
    const figures = {
      jaw: correlation(jaw, timedJaw),
      jawInSpeech: correlation(inSpeech(jaw), inSpeech(timedJaw)),
      size: Math.sqrt(covariance(jaw, jaw) / covariance(timedJaw, timedJaw)),
      roundedPucker: during(frames, take.phonemes, rounded, 'mouthPucker'),
      spreadPucker: during(frames, take.phonemes, spread, 'mouthPucker'),
      roundedStretch: during(frames, take.phonemes, rounded, 'mouthStretchLeft'),
      spreadStretch: during(frames, take.phonemes, spread, 'mouthStretchLeft'),
    };
    const report = Object.entries(figures).map(([name, value]) => `${name} ${value.toFixed(2)}`).join(', ');
    context.diagnostic(report);
    assert.ok(figures.jaw >= 0.7, report);
    assert.ok(figures.size > 0.7 && figures.size < 1.3, report);
    assert.ok(figures.roundedPucker > 2 * figures.spreadPucker + 0.05, report);
    assert.ok(figures.spreadStretch > 1.5 * figures.roundedStretch, report);
  });
}

const line = speak('es+m3', 'Mi primo puso la sopa aquí.');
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

test('the sample rate makes no difference', () => {
  for (const rate of [8000, 11111, 16000, 24000, 44100, 48000, 96000]) {
    assertSameLips(resampled(line, rate), `${rate} Hz`);
  }
});

test('the lips follow a voice at any pitch', () => {
  for (const pitch of [0.5, 1.49]) {
    const take = speak('es+f2', texts['es+f2'], pitch);
    const jaw = correlation(curve(heard(take)), curve(framesOf(take)));
    assert.ok(jaw >= 0.7, `${jaw} at pitch ${pitch}`);
  }
});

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
    const [start, end] = [2, 2 + line.phonemes.findLast(({ value }) => value !== 'sil').end];
    const samples = Float32Array.from(
      { length: (end + 4) * sampleRate },
      (_, i) => background(i / sampleRate) + 0.8 * (line.samples[i - start * sampleRate] ?? 0),
    );
    const frames = heard({ samples, sampleRate });
    const resting = frames.filter(({ t }) => t < start - 0.1 || t > end + 0.3);
    const weights = resting.flatMap((frame) => Object.entries(frame.weights));
    const most = Math.max(0, ...weights.filter(([shape]) => /^(jaw|mouth|tongue)/.test(shape)).map(([, weight]) => weight));
    assert.ok(most <= (name === 'silence' ? 0 : 0.02), `a shape reaches ${most}`);
    assert.ok(correlation(curve(lineFrames), curve(frames.slice(start * FPS, start * FPS + lineFrames.length))) > 0.8);
  });
}

test('a steady offset is silence at rates that are not a multiple of 8 kHz', () => {
  for (const sampleRate of [11025, 22050, 37333, 44100]) {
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

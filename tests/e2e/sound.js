// Audio for the tests of speech, made here so that every sample is known.
import assert from 'node:assert/strict';

export const RATE = 16000;

/** A buzz with two resonances, like a vowel, wherever one of the [start, end] spans is. */
export function vowels(seconds, spans, rate = RATE) {
  return Int16Array.from({ length: Math.round(seconds * rate) }, (_, index) => {
    const time = index / rate;
    if (!spans.some(([start, end]) => time >= start && time < end)) return 0;
    const since = time % (1 / 125);
    return 9000 * Math.exp(-300 * since) * (Math.sin(2 * Math.PI * 750 * since) + 0.6 * Math.sin(2 * Math.PI * 1200 * since));
  });
}

export const bytesOf = (samples) => Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength);
export const base64 = (samples) => bytesOf(samples).toString('base64');
export const samplesOf = (bytes) => new Int16Array(Uint8Array.from(bytes).buffer);

/** Everything that the `audio` messages among `messages` hold, end to end. */
export const heardIn = (messages) =>
  samplesOf(Buffer.concat(messages.filter(({ type }) => type === 'audio').map(({ pcm }) => Buffer.from(pcm, 'base64'))));

function chunk(name, body, length = body.length) {
  const head = Buffer.from(`${name}....`);
  head.writeUInt32LE(length, 4);
  return Buffer.concat([head, body, Buffer.alloc(body.length % 2)]);
}

export function wav(data, { rate = RATE, channels = 1, bits = 16, tag = 1, length, isExtensible = false, extra = '' } = {}) {
  const format = Buffer.alloc(isExtensible ? 40 : 16);
  format.writeUInt16LE(isExtensible ? 0xfffe : tag, 0);
  format.writeUInt16LE(channels, 2);
  format.writeUInt32LE(rate, 4);
  format.writeUInt16LE(bits, 14);
  if (isExtensible) format.writeUInt16LE(tag, 24);
  const notes = extra ? [chunk('LIST', Buffer.from(extra))] : [];
  return chunk('RIFF', Buffer.concat([Buffer.from('WAVE'), chunk('fmt ', format), ...notes, chunk('data', data, length), ...notes]), length);
}

export function readWav(bytes) {
  assert.deepEqual([bytes.toString('latin1', 8, 16), bytes.readUInt32LE(4), bytes.readUInt32LE(40)], ['WAVEfmt ', bytes.length - 8, bytes.length - 44]);
  return { rate: bytes.readUInt32LE(24), samples: samplesOf(bytes.subarray(44)) };
}

/** A list of timings from [value, start, end] rows. */
export const timings = (...rows) => rows.map(([value, start, end]) => ({ value, start, end }));

export const jawOf = ({ weights }) => weights.jawOpen ?? 0;
export const areLipsShut = ({ weights }) => weights.mouthPressLeft > 0.33 && (weights.jawOpen ?? 0) < 0.05;

// Audio as speech services send it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { cutAnywhere, play } from '../play.js';
import { RATE, bytesOf, jawOf, vowels, wav } from '../sound.js';
import { seeded } from '../voices.js';

const SOUND = vowels(1, [[0.2, 0.8]]);
const whole = (bytes, more) => ({ type: 'speech', audio: bytes.toString('base64'), ...more });
const streamed = (pieces, more) => [
  { type: 'speech', stream: true, sampleRate: RATE, ...more },
  ...pieces.map((piece) => ({ type: 'chunk', audio: piece.toString('base64') })),
  { type: 'chunk', last: true },
];
const encode = (program, ...args) => execFileSync(program, args, { input: bytesOf(SOUND), stdio: ['pipe', 'pipe', 'ignore'] });
const FILES = {
  'MP3 with no tag': encode('lame', '-r', '-s', '16', '-m', 'm', '-b', '48', '-', '-'),
  'MP3 with ID3': encode('lame', '-r', '-s', '16', '-m', 'm', '--add-id3v2', '--tt', 'Title', '-', '-'),
  Opus: encode('opusenc', '--raw', '--raw-rate', `${RATE}`, '--raw-chan', '1', '-', '-'),
  FLAC: encode('flac', '--force-raw-format', '--endian=little', '--sign=signed', '--channels=1', '--bps=16', `--sample-rate=${RATE}`, '-c', '-'),
};

function loudness({ sound, ofType }, from, until) {
  const part = sound.subarray(...[from, until].map((time) => time * ofType('audio')[0].sampleRate));
  return Math.sqrt(part.reduce((sum, sample) => sum + sample * sample, 0) / part.length);
}

for (const [name, bytes] of Object.entries(FILES)) {
  test(`${name} plays the same whole and cut anywhere, whatever sampleRate says`, () => {
    const played = play([whole(bytes, { sampleRate: 24000 })]);
    assert.deepEqual(played.complaints, []);
    assert.ok(played.ending().t >= 1 && played.ending().t < 1.2);
    assert.ok(loudness(played, 0, 0.15) < 30 && Math.abs(loudness(played, 0.35, 0.75) / loudness(play([whole(wav(bytesOf(SOUND)))]), 0.35, 0.75) - 1) < 0.15);
    for (const longest of [7, 900]) {
      const stream = play(streamed(cutAnywhere(bytes, longest, seeded(longest))));
      assert.deepEqual([stream.complaints, stream.sound], [[], played.sound]);
    }
  });
}

test('a WAV file may have 64-bit floats, and 192 kHz', () => {
  const doubles = Float64Array.from(SOUND, (sample) => sample / 32768);
  assert.deepEqual(play([whole(wav(bytesOf(doubles), { tag: 3, bits: 64 }))]).sound, SOUND);
  const fast = play([whole(wav(bytesOf(vowels(1, [[0.2, 0.8]], 192000)), { rate: 192000 }))]);
  const usual = play([whole(wav(bytesOf(SOUND)))]);
  assert.deepEqual([fast.complaints, fast.ending().t], [[], 1]);
  assert.ok(Math.abs(jawOf(fast.at(0.5)) - jawOf(usual.at(0.5))) < 0.05 && Math.abs(loudness(fast, 0.3, 0.7) / loudness(usual, 0.3, 0.7) - 1) < 0.05);
});

test('a streamed WAV file’s metadata is not played, wherever it is cut and whatever length it states', () => {
  const below = seeded(11);
  for (const length of [undefined, 0, 0xffffffff]) {
    const file = wav(bytesOf(SOUND), { length, extra: 'INFOISFT\x0e\0\0\0Some encoder!\0' });
    for (const pieces of [[file], cutAnywhere(file, 9, below), cutAnywhere(file, 5000, below)]) {
      const { sound, complaints } = play(streamed(pieces));
      assert.deepEqual([complaints, sound], [[], SOUND], `${length}`);
    }
    assert.deepEqual(play([whole(file)]).sound, SOUND);
  }
});

test('bare samples that begin like a frame of MP3 are played as they are', () => {
  const samples = Int16Array.from(SOUND);
  Buffer.from([0xff, 0xfb, 0x90, 0x00]).copy(bytesOf(samples));
  assert.deepEqual(play(streamed(cutAnywhere(bytesOf(samples), 100, seeded(1)))).sound, samples);
});

test('a format that cannot be read is never played as noise, and damage ends the speech with its cause', () => {
  const webm = Buffer.concat([Buffer.from([0x1a, 0x45, 0xdf, 0xa3]), FILES.Opus]);
  const refused = play(streamed([webm.subarray(0, 1000), webm.subarray(1000)]));
  assert.deepEqual([refused.sound.length, refused.complaints.map(({ message }) => /is WebM|file that was refused/.test(message))], [0, [true, true]]);
  const cut = play(streamed([FILES.FLAC.subarray(0, -200)]));
  assert.match(cut.complaints[0].message, /FLAC.*cut short.*the speech ends there/);
  assert.ok(cut.sound.length > 0);
  assert.deepEqual(cut.sound, SOUND.subarray(0, cut.sound.length));
});

test('a small file that decodes to hours is refused', () => {
  const hour = execFileSync('flac', ['--force-raw-format', '--endian=little', '--sign=signed', '--channels=1', '--bps=16', '--sample-rate=8000', '-c', '-'], { input: Buffer.alloc(16000 * 1000), stdio: ['pipe', 'pipe', 'ignore'] });
  assert.match(play([whole(hour)]).complaints[0].message, /FLAC is past the limit of \d+ seconds/);
});

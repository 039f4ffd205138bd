// Speech that a client brings, played by `render`, where every arrival has an exact time.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { RATE, areLipsShut, base64, bytesOf, heardIn, jawOf, readWav, timings, vowels, wav } from '../sound.js';
import { LISTEN, near, play } from '../play.js';
import { scratch } from '../support.js';

const SOUND = vowels(2, [[0.3, 0.9], [1.2, 1.7]]);
const AUDIO = { audio: base64(SOUND), sampleRate: RATE };
const LETTERS = timings(
  ['m', 0.2, 0.3], ['a', 0.3, 0.55], ['m', 0.55, 0.65], ['a', 0.65, 0.9], [' ', 0.9, 1.1],
  ['m', 1.1, 1.2], ['o', 1.2, 1.45], ['o', 1.45, 1.7], ['!', 1.7, 1.7],
);

const speech = (more) => ({ type: 'speech', id: 'line', reportWords: true, ...more });
const largestGap = (a, b) => Math.max(0, ...Object.keys({ ...a.weights, ...b.weights }).map((name) => Math.abs((a.weights[name] ?? 0) - (b.weights[name] ?? 0))));

test('with timings of any kind the lips close on m, open on a and round on oo, with or without the audio', () => {
  const respell = (names) => LETTERS.slice(0, -1).map((letter, index) => ({ ...letter, value: names.split(' ')[index] }));
  const kinds = [
    { characters: LETTERS },
    { phonemes: respell('m ˈɑː m ɑ sil m uː uː') },
    { phonemes: respell('M AA1 M AA2 SIL m uw1 UW') },
    { visemes: respell('PP aa PP aa sil viseme_PP ou U').map(({ value, start }) => ({ value, start })).reverse() },
    { words: [{ word: 'Mama', start: 0.2, end: 0.9, probability: 1 }, { word: 'moo!', start: 1.05, end: 1.7 }] },
  ];
  for (const given of kinds.flatMap((kind) => [kind, { ...kind, ...AUDIO }])) {
    const { at, complaints } = play([speech(given)], '--duration', '2.4');
    const label = JSON.stringify({ ...given, audio: undefined });
    assert.deepEqual(complaints, []);
    for (const time of [0.26, 0.6, 1.16]) assert.ok(areLipsShut(at(time)), `${time} ${label}`);
    const weakVowel = given.words && given.audio ? 0.15 : 0.35; // the dictionary knows that "Mama" ends in a schwa
    assert.ok(jawOf(at(0.44)) > 0.35 && jawOf(at(0.78)) > weakVowel, label);
    assert.ok(at(1.46).weights.mouthPucker > 0.5, label);
    assert.deepEqual(at(2.4).weights, {});
  }
});

test('where timings say nothing that can be shown, the lips follow the sound', () => {
  for (const given of [{}, { words: timings(['ξα', 0.3, 0.9], ['да', 1.2, 1.7]) }, { visemes: timings(['aa', 0.3, 0.9]) }]) {
    const { at } = play([speech({ ...AUDIO, ...given })]);
    for (const time of [0.6, 1.46]) assert.ok(jawOf(at(time)) > 0.15, `${time} ${JSON.stringify(given)}`);
    for (const time of [0.1, 1.98]) assert.ok(jawOf(at(time)) < 0.03, `${time} ${JSON.stringify(given)}`);
  }
});

test('audio as tools really save it comes out as the same samples', () => {
  const short = SOUND.subarray(4700, 6000);
  const encode = (size, write) => Buffer.concat([...short].map((sample) => {
    const bytes = Buffer.alloc(size);
    write(bytes, sample);
    return bytes;
  }));
  const floats = bytesOf(Float32Array.from(short, (sample) => sample / 32768));
  const files = [
    wav(bytesOf(short)),
    wav(bytesOf(short), { extra: 'odd' }),
    wav(bytesOf(short), { length: 0xffffffff }),
    wav(bytesOf(short), { length: 0 }),
    wav(encode(4, (bytes, sample) => [0, 2].map((at) => bytes.writeInt16LE(sample, at))), { channels: 2 }),
    wav(encode(3, (bytes, sample) => bytes.writeInt16LE(sample, 1)), { bits: 24, isExtensible: true }),
    wav(floats, { bits: 32, tag: 3 }),
  ].map((file) => ({ audio: file.toString('base64') }));
  const texts = [
    { audio: `data:audio/wav;base64,${files[0].audio}` },
    { audio: files[0].audio.replace(/.{76}/g, '$&\r\n') },
    { audio: bytesOf(short).toString('base64url'), sampleRate: RATE },
    { audio: floats.toString('base64'), sampleRate: RATE, encoding: 'pcm_f32le' },
  ];
  const { ofType, complaints } = play([...files, ...texts].map((given, id) => ({ composition: 'APPEND', id, data: [speech(given)] })));
  assert.deepEqual(complaints, []);
  for (let id = 0; id < files.length + texts.length; id++) assert.deepEqual(heardIn(ofType('audio').filter((slice) => slice.id === `${id}`)), short, `${id}`);

  const telephone = (encoding, ...codes) => [...heardIn(play([speech({ audio: Buffer.from(codes).toString('base64'), sampleRate: 8000, encoding })]).lines)];
  assert.deepEqual(telephone('mulaw', 0x00, 0x80, 0xff, 0xef), [-32124, 32124, 0, 132]);
  assert.deepEqual(telephone('alaw', 0x2a, 0xaa, 0xd5, 0x55), [-32256, 32256, 8, -8]);
});

test('what cannot be played is named, with its place and its cause', () => {
  const cases = [
    [{ audio: 'hello.wav' }, '/audio', /not base64, from ".wav".*not a file's name/],
    [{ audio: Buffer.from('ID3\x04\0\0').toString('base64'), sampleRate: RATE }, '/audio', /this is MP3/],
    [{ audio: 'AAAA' }, '', /needs a "sampleRate"/],
    [{ audio: wav(Buffer.alloc(8), { tag: 2 }).toString('base64') }, '/audio', /this is WAV, and cannot be decoded/],
    [{ audio: wav(Buffer.alloc(8)).subarray(0, 30).toString('base64') }, '/audio', /ends before/],
    [{ ...AUDIO, sampleRate: 16 }, '/sampleRate', /outside the limits of 8000 to 96000/],
    [{ words: timings(['a', 0, 1], ['b', 2, 1]) }, '/words/1/end', /before the start/],
    [{ words: ['a'] }, '/words/0', /an object with a "value"/],
    [{ ...AUDIO, words: timings(['a', 300, 900]) }, '', /timings run to 900 seconds, and the audio ends at 2/],
    [{ visemes: timings(['PP', 0, 1], ['ahh', 1, 2]) }, '/visemes/1', /not one of Oculus's/],
    [{ words: Array(10001).fill({ value: 'a', start: 0 }) }, '', /limit of 10000 words/],
    [{ say: 'a '.repeat(10001) }, '/say', /limit of 10000 words/],
    [{ say: 'Hi <break time="1s"/> there' }, '/say', /<break time="1s"\/> is passed over/],
    [{ say: 'Hello мир' }, '/say', /only English.*"мир"/],
    [{}, '/text', /"say", "audio"/],
  ];
  for (const [given, path, cause] of cases) {
    const [complaint] = play([speech(given)], '--duration', '0').complaints;
    assert.match(complaint.message, cause);
    assert.equal(complaint.path, path);
  }
});

/** The sound and its letters, cut at those bytes, with each piece's letters sent along with it. */
function pieces(cuts, lists = { characters: LETTERS }) {
  const bytes = bytesOf(SOUND);
  return [0, ...cuts].map((from, index) => {
    const until = cuts[index] ?? bytes.length;
    const within = (list) => list.filter(({ start }) => start >= from / 2 / RATE && start < until / 2 / RATE);
    const timed = Object.fromEntries(Object.entries(lists).map(([tier, list]) => [tier, within(list)]));
    return { type: 'chunk', id: 'line', audio: bytes.subarray(from, until).toString('base64'), ...timed, last: until === bytes.length, due: from / 2 / RATE };
  });
}

const STREAM = speech({ stream: true, sampleRate: RATE });

test('a stream that keeps up looks and sounds as the whole does, wherever it is cut', () => {
  let state = 7;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  for (const lists of [{ characters: LETTERS }, {}]) {
    const whole = play([speech({ ...AUDIO, ...lists })]);
    for (let round = 0; round < 3; round++) {
      const cuts = Array.from({ length: 30 }, () => Math.floor(random() * 2 * SOUND.length)).sort((a, b) => a - b);
      const streamed = play([STREAM, ...pieces(cuts, lists).map(({ due, ...chunk }) => ({ ...chunk, at: due * 0.6 }))]);
      const start = streamed.timeOf('line:start');
      assert.deepEqual([streamed.ofType('accepted')[0].end, streamed.complaints, start], [null, [], 0.12]);
      near(streamed.ofType('scheduled')[0].end, start + 2);
      assert.deepEqual(heardIn(streamed.lines), SOUND);
      for (const frame of whole.frames) assert.ok(largestGap(frame, streamed.at(frame.t + start)) < 0.002, `${round} at ${frame.t}`);
      if (lists.characters) near(streamed.timeOf('line:moo'), start + 1.1);
    }
  }
});

test('a late chunk pauses the sound, the lips and the words together, in the middle of a word', () => {
  const [early, late] = pieces([2 * RATE * 0.5]).map(({ due, ...chunk }) => ({ ...chunk, at: due ? 2 : 0 }));
  const nod = { type: 'head', id: 'nod', stroke: 'line:moo', duration: 1 };
  const { at, frames, timeOf, ofType, lines } = play([{ id: 'line', data: [STREAM, nod] }, early, late]);
  const resumed = ofType('audio').find(({ t }) => t > 1).t;
  const shift = resumed - 0.5;
  assert.deepEqual(heardIn(lines), SOUND);
  assert.deepEqual(at(1.5).weights, {});
  for (const time of [0.12 + 0.26, shift + 0.6, shift + 1.16]) assert.ok(areLipsShut(at(time)), `${time}`);
  assert.ok(jawOf(at(shift + 0.78)) > 0.35);
  near(timeOf('nod:stroke'), shift + 1.1);
  near(timeOf('line:end'), shift + 2);
  assert.equal(ofType('progress').filter(({ sync }) => sync === 'line:mama').length, 1);
  assert.ok(frames.slice(1).every((frame, index) => largestGap(frame, frames[index]) < 0.45));
});

test('a stop stills the voice and the lips, names the word, and spoils nothing that follows it', () => {
  const [first, second] = pieces([2 * RATE * 1.5]).map(({ due, ...chunk }) => ({ ...chunk, at: due ? 1.31 : 0 }));
  const next = { id: 'next', data: [speech({ ...AUDIO, characters: LETTERS })], at: 1.31 };
  const queued = { composition: 'APPEND', id: 'queued', data: [{ type: 'speech', say: 'Never said.' }] };
  for (const stop of [{ type: 'stop' }, { composition: 'REPLACE', data: [] }]) {
    const opening = [STREAM, first, queued, { ...stop, at: 1.3 }];
    const stopped = play(opening, '--duration', '1.5');
    const [end, never] = stopped.ofType('progress').filter(({ interrupted }) => interrupted);
    assert.deepEqual(end, { type: 'progress', id: 'line', handle: 1, sync: 'end', t: 1.3, interrupted: true, spoken: 1.3, word: 'moo', wordIndex: 1, heard: 'mama moo' });
    assert.deepEqual([never.id, never.spoken, never.word], ['queued', 0, undefined]);
    const sound = heardIn(stopped.lines);
    assert.ok(sound.length / RATE <= 1.35 && Math.abs(sound.at(-1)) < 10);
    assert.deepEqual(stopped.at(1.46).weights, {});

    const again = play([...opening, next, second]);
    assert.deepEqual(again.ofType('error').map(({ id }) => id), ['line']);
    assert.deepEqual(heardIn(again.ofType('audio').filter(({ id }) => id === 'next')), SOUND);
    for (const time of [0.25, 0.61, 1.15]) assert.ok(areLipsShut(again.at(1.31 + time)));
  }
});

test('five minutes of chunks leave the sound and the lips where the timings put them', () => {
  const rate = 11025;
  const piece = vowels(0.9997, [[0.5, 0.8]], rate);
  const chunk = { type: 'chunk', relative: true, audio: base64(piece), phonemes: timings(['m', 0.4, 0.5], ['a', 0.5, 0.8], ['sil', 0.8, 0.9]) };
  const chunks = Array.from({ length: 300 }, (_, index) => ({ ...chunk, at: index * 0.9, last: index === 299 }));
  const { at, ofType } = play([{ type: 'unsubscribe' }, speech({ stream: true, sampleRate: rate }), ...chunks, { ...LISTEN, at: 298.5 }], '--from', '298');
  const start = 0.12 + (299 * piece.length) / rate;
  const [slice] = ofType('audio').slice(-1);
  near(slice.t + heardIn([slice]).length / rate, start + piece.length / rate);
  assert.ok(areLipsShut(at(start + 0.45)) && !areLipsShut(at(start + 0.38)) && !areLipsShut(at(start + 0.52)));
});

test('render writes the voice as a WAV file that is in step with its frames', (t) => {
  const path = scratch(t, 'voice.wav');
  const { frames } = play([speech({ ...AUDIO, start: 0.5 })], '--wav', path);
  const { rate, samples } = readWav(readFileSync(path));
  assert.deepEqual([rate, samples.length], [RATE, Math.round(frames.at(-1).t * RATE)]);
  assert.deepEqual(samples.subarray(0.5 * RATE, 2.5 * RATE), SOUND);

  const other = speech({ audio: base64(vowels(1, [[0, 1]], 24000)), sampleRate: 24000, start: 2 });
  play([[speech(AUDIO), other]], '--wav', path, '--from', '0.4');
  const mixed = readWav(readFileSync(path));
  const ideal = vowels(2, [[0.3, 0.9]], 24000).subarray(9600, 19200);
  const error = Math.hypot(...ideal.map((sample, index) => sample - mixed.samples[index])) / Math.hypot(...ideal);
  assert.ok(mixed.rate === 24000 && error < 0.05, `${error}`);
  assert.match(play([speech(AUDIO)], '--wav', '/absent/voice.wav').stderr, /cannot write \/absent\/voice.wav/);
});

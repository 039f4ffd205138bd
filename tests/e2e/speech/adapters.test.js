// The client library's adapters on the real daemon. No service is called: each fixture is written here, in its
// service's documented format, for one utterance of "Ah mama, ah".
import assert from 'node:assert/strict';
import { test } from 'node:test';
import WebSocket from 'ws';
import { importSource } from '../../browser/source.js';
import { patient, render, serve } from '../support.js';

const { connect, fromAzure, fromElevenLabs, fromPolly, fromRhubarb } = await importSource('web/src/index.ts');

const RATE = 16000;
const LENGTH_MILLISECONDS = 1400;
// A steady hum, from which no lips could be guessed.
const hum = new Int16Array((RATE * LENGTH_MILLISECONDS) / 1000).map((_, index) => 6000 * Math.sin(index / 9));
const pcm = Buffer.from(hum.buffer);
const pcmBetween = (from, to) => pcm.subarray((from * RATE) / 500, (to * RATE) / 500);

const WORDS = [['Ah', 0, 300], ['mama', 300, 1000], ['ah', 1100, 1400]];
const SOUNDS = [['a', 0], ['m', 300], ['a', 450], ['m', 700], ['a', 850], ['.', 1000], ['a', 1100], ['.', 1400]];
const EDGES = [0, 200, 295, 300, 450, 700, 850, 1000, 1050, 1100, 1300, 1400];
const CHARACTERS = [...'Ah mama, ah'].map((value, index) => ({ value, start: EDGES[index], end: EDGES[index + 1] }));

function wav(data) {
  const header = Buffer.from('RIFF____WAVEfmt \x10\0\0\0\x01\0\x01\0________\x02\0\x10\0data____', 'latin1');
  for (const [at, value] of [[4, 36 + data.length], [24, RATE], [28, 2 * RATE], [40, data.length]]) {
    header.writeUInt32LE(value, at);
  }
  return Buffer.concat([header, data]);
}

const ticks = (milliseconds) => milliseconds * 1e4;
const boundary = (boundaryType, [text, start, end]) =>
  ({ boundaryType, text, audioOffset: ticks(start), duration: ticks(end - start), wordLength: text.length });
const AZURE = [
  boundary('SentenceBoundary', ['Ah mama, ah', 0, 1400]),
  boundary('PunctuationBoundary', [',', 1000, 1100]),
  ...WORDS.map((word) => boundary('WordBoundary', word)),
  ...SOUNDS.map(([sound, start]) => ({ visemeId: { a: 2, m: 21, '.': 0 }[sound], audioOffset: ticks(start) })),
  { text: 'here', audioOffset: ticks(1050) },
].sort((first, second) => first.audioOffset - second.audioOffset);
const throughJson = (event) =>
  Object.fromEntries(Object.entries(event).map(([key, value]) => [`priv${key[0].toUpperCase()}${key.slice(1)}`, value]));

const POLLY = [
  { time: 0, type: 'sentence', start: 7, end: 57, value: 'Ah mama, ah' },
  ...WORDS.map(([value, time]) => ({ time, type: 'word', start: 7, end: 9, value })),
  ...SOUNDS.map(([sound, time]) => ({ time, type: 'viseme', value: { a: 'a', m: 'p', '.': 'sil' }[sound] })),
  { time: 1000, type: 'word', start: 15, end: 36, value: '<break time="100ms"/>' },
  { time: 1050, type: 'ssml', start: 36, end: 55, value: 'here' },
].sort((first, second) => first.time - second.time).map((mark) => `${JSON.stringify(mark)}\n`).join('');

const charactersBetween = (from, to) => CHARACTERS.filter(({ start }) => start >= from && start < to);
function elevenReply(from, to) {
  const characters = charactersBetween(from, to);
  const alignment = {
    characters: characters.map(({ value }) => value),
    character_start_times_seconds: characters.map(({ start }) => start / 1000),
    character_end_times_seconds: characters.map(({ end }) => end / 1000),
  };
  const audio = pcmBetween(from, to).toString('base64');
  return JSON.stringify({ audio_base64: audio, alignment, normalized_alignment: alignment });
}
/** Its alignment covers the audio up to `alignedTo`, part of which comes in later messages. */
function elevenMessage(from, to, alignedTo) {
  const characters = charactersBetween(from, alignedTo);
  const alignment = alignedTo && {
    chars: characters.map(({ value }) => value),
    charStartTimesMs: characters.map(({ start }) => start - from),
    charDurationsMs: characters.map(({ start, end }) => end - start),
  };
  const audio = pcmBetween(from, to).toString('base64');
  return Buffer.from(JSON.stringify({ audio, isFinal: null, normalizedAlignment: alignment, alignment }));
}
const ELEVEN_MESSAGES = [
  elevenMessage(0, 350, 700),
  elevenMessage(350, 700, null),
  elevenMessage(700, 900, 1400),
  elevenMessage(900, 1400, null),
  '{"audio":null,"isFinal":true,"normalizedAlignment":null,"alignment":null}',
];

const SHAPES = SOUNDS.map(([sound, start]) => [start / 1000, { a: 'D', m: 'A', '.': 'X' }[sound]]);
const RHUBARB_TSV = SHAPES.map(([start, shape]) => `${start.toFixed(2)}\t${shape}\n`).join('');
const RHUBARB_JSON = JSON.stringify({
  metadata: { soundFile: 'mama.wav', duration: 1.4 },
  mouthCues: SHAPES.slice(0, -1).map(([start, value], index) => ({ start, end: SHAPES[index + 1][0], value })),
});

const synthesizing = (from, to) => ({ result: { audioData: new Uint8Array(wav(pcmBetween(from, to))).buffer } });
const AZURE_EVENTS = [...AZURE, synthesizing(0, 500), synthesizing(500, 1400)];
const ELEVEN_LINES = [elevenReply(0, 700), elevenReply(700, 1400)];

const SPOKEN = [['ah', 0], ['mama', 0.3], ['ah#2', 1.1]];
const MARKED = [['ah', 0], ['mama', 0.3], ['here', 1.05], ['ah#2', 1.1]];
const RAW = { sampleRate: RATE };
const LAST = { last: true };
/** Each has a whole `speech`, or a stream's `format` and `chunks`. */
const CASES = {
  'Azure, through JSON': { points: MARKED, speech: { audio: wav(pcm), ...fromAzure(AZURE.map(throughJson)) } },
  'Azure, event by event': { points: MARKED, format: {}, chunks: [...AZURE_EVENTS.map(fromAzure), LAST] },
  Polly: { points: MARKED, speech: { audio: pcm, ...RAW, ...fromPolly(Buffer.from(POLLY)) } },
  'ElevenLabs, whole': { points: SPOKEN, speech: { ...RAW, ...fromElevenLabs(elevenReply(0, 1400)) } },
  'ElevenLabs, line by line': { points: SPOKEN, format: RAW, chunks: [...ELEVEN_LINES.map(fromElevenLabs), LAST] },
  'ElevenLabs, on a WebSocket': { points: SPOKEN, format: RAW, chunks: ELEVEN_MESSAGES.map(fromElevenLabs) },
  'Rhubarb, as JSON': { points: [], speech: { audio: wav(pcm), ...fromRhubarb(RHUBARB_JSON) } },
  'Rhubarb, as TSV': { points: [], speech: { audio: wav(pcm), ...fromRhubarb(RHUBARB_TSV) } },
};

/** Plays a case to its end. Returns the messages that the library sent, and the progress that it reported. */
async function play(context, daemon, name, { speech, format, chunks = [] }) {
  const [sent, progress, warnings] = [[], [], []];
  class Spy extends WebSocket {
    send(text) {
      sent.push(text);
      super.send(text);
    }
  }
  const character = connect(daemon.url, { WebSocket: Spy, character: name, fps: 0 });
  context.after(() => character.close());
  const block = speech ? character.speak(speech) : character.stream(format);
  for (const chunk of chunks) block.write(chunk);
  block.on('progress', (point) => progress.push(point));
  block.on('warning', (warning) => warnings.push(warning));
  assert.equal((await block.ended).interrupted, false);
  assert.deepEqual([...(await block.accepted).warnings, ...warnings], []);
  return { sent, progress };
}

/** The words and marks among a block's progress, in seconds from the start of its speech. */
function pointsIn(progress) {
  const start = progress.find(({ sync }) => sync === 'line:start').t;
  return progress
    .filter(({ sync }) => !/^(line:)?(start|end)$/.test(sync))
    .map(({ sync, t }) => [sync.replace('line:', '').toLowerCase(), Number((t - start).toFixed(3))]);
}

// A busy daemon skips frames and pauses for chunks, so times are read from a rendering of the same messages.
function checkTimes(sent, points) {
  const { ofType } = render(sent.join('\n'), '--no-idle', '--fps', '40');
  assert.deepEqual(pointsIn(ofType('progress')), points);
  const start = ofType('progress').find(({ sync }) => sync === 'line:start').t;
  const parting = (seconds) => {
    const { jawOpen = 0, mouthClose = 0 } = ofType('frame').find(({ t }) => t >= start + seconds).weights;
    return jawOpen - mouthClose;
  };
  for (const m of [0.375, 0.775]) assert.ok(parting(m) < 0.02, `${parting(m)} apart at ${m}`);
  for (const a of [0.15, 0.575, 0.925, 1.2]) assert.ok(parting(a) > 0.1, `${parting(a)} apart at ${a}`);
}

test("a service's output closes the lips on its m, and reports its words", patient, async (context) => {
  const daemon = await serve(context);
  const cases = Object.entries(CASES);
  const results = await Promise.all(cases.map(([name, each]) => play(context, daemon, name, each)));
  for (const [index, [name, { points }]] of cases.entries()) {
    await context.test(name, () => {
      const { sent, progress } = results[index];
      assert.deepEqual(pointsIn(progress).map(([word]) => word), points.map(([word]) => word));
      checkTimes(sent, points);
    });
  }
});

test('a file reads the same as Windows saves it', () => {
  for (const [read, text] of [[fromPolly, POLLY], [fromRhubarb, RHUBARB_TSV], [fromRhubarb, RHUBARB_JSON]]) {
    const saved = `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n\r\n`;
    for (const input of [saved, Buffer.from(saved)]) assert.deepEqual(read(input), read(text));
  }
});

test("ElevenLabs' other spellings read the same", () => {
  const reply = elevenReply(0, 1400);
  const fromSdk = JSON.parse(reply.replaceAll(/_([a-z])/g, (_, letter) => letter.toUpperCase()));
  assert.deepEqual(fromElevenLabs(fromSdk), fromElevenLabs(reply));
  const message = ELEVEN_MESSAGES[0].toString();
  assert.deepEqual(fromElevenLabs(message.replaceAll('charDur', 'charsDur')), fromElevenLabs(message));
});

/** A reply whose two alignments each take `seconds`. */
function elevenTexts(written, normalized, seconds) {
  const align = ([...characters]) => ({
    characters,
    character_start_times_seconds: characters.map((_, index) => (index * seconds) / characters.length),
    character_end_times_seconds: characters.map((_, index) => ((index + 1) * seconds) / characters.length),
  });
  return { alignment: align(written), normalized_alignment: align(normalized) };
}

test("ElevenLabs' normalized alignment is used unless it is romanized", () => {
  const cases = [
    ['I have 2.', 'I have two.', 'normalized'],
    ['It’s “€2”', 'It\'s "two euros"', 'normalized'],
    ['Их 2', 'их два', 'normalized'],
    ['Él tiene 2', 'Él tiene dos', 'normalized'],
    ['你好，世界', 'Ni Hao , Shi Jie ', 'written'],
    ['OK, спасибо', 'OK, spasibo', 'written'],
    ['Tiếng Việt', 'Tieng Viet', 'written'],
    ['。', '. ', 'written'],
  ];
  for (const [written, normalized, used] of cases) {
    const { characters } = fromElevenLabs(elevenTexts(written, normalized, 1));
    assert.equal(characters.map(({ value }) => value).join(''), { written, normalized }[used]);
  }
});

test("what was heard of ElevenLabs' romanized speech is in the sender's script", () => {
  const speech = { type: 'speech', audio: wav(pcm).toString('base64'), ...fromElevenLabs(elevenTexts('你好世界', 'Ni Hao Shi Jie', 1.4)) };
  const { ofType } = render(`${JSON.stringify(speech)}\n{"type":"stop","at":0.5}`, '--fps', '1');
  assert.equal(ofType('progress').at(-1).heard, '你好');
});

test('output in another format is refused, with its place', () => {
  const faults = [
    [fromPolly, `${POLLY.split('\n')[0]}\n\n{"time":`, /^Polly, line 3: not JSON/],
    [fromPolly, [{ type: 'word', value: 'a' }], /^Polly, mark 1, time: expected a time/],
    [fromRhubarb, '0.00\tX\n0,35\tB', /^Rhubarb, line 2: expected seconds/],
    [fromRhubarb, '0.00\tconstructor', /^Rhubarb, line 1: expected a mouth shape/],
    [fromRhubarb, '\n', /empty/],
    [fromRhubarb, '{"cues":[]}', /no list mouthCues/],
    [fromAzure, [AZURE[0], { visemeId: 22, audioOffset: 0 }], /^Azure, event 2: there is no viseme 22/],
    [fromElevenLabs, '{"alignment":{"chars":["a"],"charStartTimesMs":[],"charDurationsMs":[]}}', /character 1/],
    [fromElevenLabs, '{"detail":{"status":"quota_exceeded"}}', /quota_exceeded/],
  ];
  for (const [read, input, message] of faults) assert.throws(() => read(input), { code: 'format', message });
});

// Seeds for sound, and for the conversations that the random shows do not hold.
import { wav as wavOf } from '../../e2e/sound.js';

/** A buzz that swells, as bytes. @param {number} length */
const buzz = (length) => Buffer.from(Array.from({ length }, (_, index) => 128 + (((index % 53) - 26) * 4 * index) / length));

const wav = ({ length = 800, ...format }) => wavOf(buzz(length), { rate: 8000, bits: 8, extra: 'note', ...format });

export const sounds = [
  ...[[1, 8], [1, 16], [1, 24], [1, 32], [3, 32], [6, 8], [7, 8]].map(([tag, bits]) => wav({ tag, bits })),
  wav({ channels: 8, rate: 96000, bits: 16, isExtensible: true }),
  wav({ rate: 22050, length: 3000 }),
  Buffer.concat([Buffer.of(0, 0, 4), buzz(3000)]),
];

export const soundWords = ['RIFF', 'RF64', 'WAVE', 'fmt ', 'data', 'OggS', 'ftyp'];

export const references = ['line:start', 'line:end', 'line:end+0.2', 'line:go', 'line:go#2', 'line:#1', 'line:here-0.3', 'nod:stroke', 'nod:end', 'a:end', 'a:line:go', 'b:end', 'bml:start'];

const audio = wav({}).toString('base64');
const timed = (...values) => values.map((value, index) => ({ value, start: index / 40, end: (index + 1) / 40 }));
const stream = (more) => ({ type: 'speech', id: 'line', stream: true, ...more });
const chunk = (at, more) => ({ at, type: 'chunk', audio, relative: true, ...more });
const nod = { type: 'head', id: 'nod', stroke: 'line:go' };
const chunks = [
  chunk(0.1, { characters: timed(...'we g') }),
  chunk(0.3, { characters: timed(...'o 好'), marks: timed('here') }),
  chunk(1, { visemes: timed('PP', 'aa'), last: true }),
];

const pauses = [{ at: 0.2, type: 'pause' }, { at: 0.25, type: 'speech', say: 'So.' }, { at: 0.6, type: 'resume' }];
const pieces = ['We <sy', 'nc id="here"/> g', 'o, 好 $3', '.5. ', 'Go.'].map((say, index) => ({ at: index / 10, type: 'chunk', say, last: index === 4 }));

const answers = [{ audio }, { audio, words: timed('We'), phonemes: timed('W', 'IY'), warnings: ['so'] }, {}, { words: timed('go', 'so') }]
  .map((more, index) => ({ at: 0.35 + index / 10, type: 'chunk', tag: 'answer', ...more }));
const byTime = (...messages) => messages.sort((a, b) => (a.at ?? 0) - (b.at ?? 0));

export const texts = ['It is −5°C, or 1½ m², at 3:05 p.m. on 2026-01-02.', '# A\n\n1. [b](https://c.org) &amp; `dE`\n\n| f | g |\n|-|-|\n| £2M | 3–4% |\n\n```\nh\n```'];

/** Each is the blocks that come before the chunks. */
export const conversations = [
  [{ id: 'a', data: [stream(), nod, { type: 'gesture', lexeme: 'WAVE', id: 'wave', start: 'line:start', end: 'line:end' }] }],
  [{ id: 'a', data: [stream({ say: 'We <sync id="there"/> go.' }), { ...nod, required: true }, { type: 'wait', id: 'w', end: 'line:end+0.2' }] }],
  [{ id: 'a', data: [stream({ reportWords: true })] }, { id: 'b', data: [{ ...nod, stroke: 'a:line:go' }] }, { composition: 'APPEND', data: [{ type: 'blink', start: 'b:end' }] }],
  [{ data: [stream(), { type: 'head', id: 'nod' }, { type: 'constraint', points: ['nod:start'], after: 'line:go' }, { type: 'constraint', points: ['line:start', 0.5] }] }],
  [{ data: [stream()] }, { composition: 'APPEND', data: [stream({ silent: true })] }, { composition: 'REPLACE', data: [stream(), nod] }],
  [{ data: [stream(), { type: 'speech', id: 'other', audio, phonemes: timed('HH', 'AY1', 'ʃ'), start: 'line:here' }] }],
  [{ type: 'target', name: 'door', position: [1, 1.5, 2] }, { data: [stream(), { type: 'pointing', id: 'p', target: 'door', end: 'line:end' }, { type: 'gaze', target: 'door' }] }, { type: 'target', name: 'door', position: [-1, 0, 0] }],
].flatMap((blocks) => [
  [...blocks, ...chunks],
  [...blocks, chunks[0], { at: 0.25, type: 'stop', id: 'a' }],
  byTime(...blocks, ...pieces, ...answers),
  byTime(...blocks, ...pieces.map((piece) => ({ ...piece, audio })), ...answers, ...pauses),
  byTime(...blocks, chunk(0.1, { words: timed('we', 'go', 'on') }), { type: 'speech', audio, say: 'We go' }, ...answers),
  [...blocks, chunks[0], ...pauses, ...chunks.slice(1)],
  [...blocks, ...pieces, ...pauses.map((message) => ({ ...message, at: message.at + 0.3 }))],
]);

import type { Bytes } from '../speech/bytes.js';
import type { Chunk, Timing } from '../speech/speech.js';
import { type Fields, fieldsOf, misread, secondsOf, stringOf } from './reading.js';

const PLACE = 'ElevenLabs';
const MILLISECONDS_A_SECOND = 1000;
// Letters and marks that are not ASCII, and the punctuation of Chinese and Japanese.
const BEYOND_ASCII = /(?!\p{ASCII})[\p{L}\p{M}\u3001-\u303F\uFF01-\uFF65]/gu;
// The service writes some keys in snake case and some in camel case, and its SDK all in camel case.
const inSnakeCase = (name: string): string => name.replaceAll(/[A-Z]/g, '_$&').toLowerCase();
const field = (fields: Fields, name: string): unknown => fields[name] ?? fields[inSnakeCase(name)];

function column(alignment: Fields, ...names: string[]): unknown[] {
  const list = names.map((name) => field(alignment, name)).find(Array.isArray);
  if (!list) throw misread(PLACE, `the alignment has no list ${names[0]}`);
  return list;
}

function readHttp(alignment: Fields): Timing[] {
  const starts = column(alignment, 'characterStartTimesSeconds');
  const ends = column(alignment, 'characterEndTimesSeconds');
  return column(alignment, 'characters').map((value, index) => {
    const place = `${PLACE}, character ${index + 1}`;
    const [start, end] = [starts, ends].map((times) => secondsOf(times[index], 1, place));
    return { value: stringOf(value, place), start, end };
  });
}

function readSocket(alignment: Fields): Timing[] {
  const starts = column(alignment, 'charStartTimesMs');
  const durations = column(alignment, 'charDurationsMs', 'charsDurationsMs');
  return column(alignment, 'chars').map((value, index) => {
    const place = `${PLACE}, character ${index + 1}`;
    const start = secondsOf(starts[index], MILLISECONDS_A_SECOND, place);
    const end = start + secondsOf(durations[index], MILLISECONDS_A_SECOND, place);
    return { value: stringOf(value, place), start, end };
  });
}

function readAlignment(given: unknown): Chunk | undefined {
  if (!given) return undefined;
  const alignment = fieldsOf(given, `${PLACE}, alignment`);
  return 'chars' in alignment
    ? { characters: readSocket(alignment), relative: true }
    : { characters: readHttp(alignment) };
}

const textOf = ({ characters = [] }: Chunk): string =>
  characters.map(({ value }) => value).join('').toLowerCase();

/** Whether the normalized text has lost any of the written text's own script. */
function isRomanized(normalized: string, written: string): boolean {
  return (written.match(BEYOND_ASCII) ?? []).some((character) => !normalized.includes(character));
}

/**
 * Reads a reply of `with-timestamps`, a line of its stream, or a WebSocket message, parsed or not. Throws as
 * `format`, also for the service's own errors.
 */
export function fromElevenLabs(message: string | Bytes | object): Chunk {
  const fields = fieldsOf(message, PLACE);
  if (fields.error || fields.detail) throw misread(PLACE, `the service said ${JSON.stringify(fields)}`);
  const chunk: Chunk = {};
  const audio = field(fields, 'audioBase64') ?? fields.audio;
  if (audio) chunk.audio = stringOf(audio, `${PLACE}, audio`);
  if (field(fields, 'isFinal')) chunk.last = true;
  // The normalized alignment has numbers spelled out as they are spoken, which the lips need. But `heard`
  // must be in the sender's script.
  const [normalized, written] = [field(fields, 'normalizedAlignment'), fields.alignment].map(readAlignment);
  const takesWritten = !normalized || (written && isRomanized(textOf(normalized), textOf(written)));
  return { ...chunk, ...(takesWritten ? written : normalized) };
}

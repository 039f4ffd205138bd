import type { Bytes } from '../speech/bytes.js';
import type { Chunk, Timing } from '../speech/speech.js';
import { type Fields, fieldsOf, misread, secondsOf, stringOf } from './reading.js';

const PLACE = 'ElevenLabs';
const MILLISECONDS_A_SECOND = 1000;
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

/**
 * Reads a reply of `with-timestamps`, a line of its stream, or a WebSocket message, parsed or not. The audio
 * must be PCM, μ-law or WAV. Throws as `format`, also for the service's own errors.
 */
export function fromElevenLabs(message: string | Bytes | object): Chunk {
  const fields = fieldsOf(message, PLACE);
  if (fields.error || fields.detail) throw misread(PLACE, `the service said ${JSON.stringify(fields)}`);
  const chunk: Chunk = {};
  const audio = field(fields, 'audioBase64') ?? fields.audio;
  if (audio) chunk.audio = stringOf(audio, `${PLACE}, audio`);
  if (field(fields, 'isFinal')) chunk.last = true;
  // The normalized alignment has numbers spelled out as they are spoken, which the lips need.
  const given = field(fields, 'normalizedAlignment') ?? fields.alignment;
  if (!given) return chunk;
  const alignment = fieldsOf(given, `${PLACE}, alignment`);
  return 'chars' in alignment
    ? { ...chunk, characters: readSocket(alignment), relative: true }
    : { ...chunk, characters: readHttp(alignment) };
}

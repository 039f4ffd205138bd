import { own } from '../pose.js';
import type { Bytes } from '../speech/bytes.js';
import type { Timing, Timings } from '../speech/speech.js';
import { fieldsOf, isUnparsed, linesOf, misread, secondsOf, textOf } from './reading.js';

const SERVICE = 'Rhubarb';
const VISEMES = { A: 'PP', B: 'SS', C: 'E', D: 'aa', E: 'oh', F: 'ou', G: 'FF', H: 'nn', X: 'sil' };

function visemeOf(shape: unknown, place: string): string {
  const viseme = own<string>(VISEMES, String(shape));
  if (!viseme) throw misread(place, `expected a mouth shape from A to H or X, not ${JSON.stringify(shape)}`);
  return viseme;
}

function readJson(output: unknown): Timing[] {
  const { mouthCues } = fieldsOf(output, SERVICE);
  if (!Array.isArray(mouthCues)) throw misread(SERVICE, 'there is no list mouthCues');
  return mouthCues.map((cue, index) => {
    const place = `${SERVICE}, cue ${index + 1}`;
    const { value, start, end } = fieldsOf(cue, place);
    const times = { start: secondsOf(start, 1, place), end: secondsOf(end, 1, place) };
    return { value: visemeOf(value, place), ...times };
  });
}

function readTsv(text: string): Timing[] {
  return linesOf(text, SERVICE).map(({ line, place }) => {
    const [, time, shape] = /^(\d+(?:\.\d+)?)\s+(\S+)$/.exec(line) ?? [];
    if (!time) throw misread(place, `expected seconds, a tab and a shape, not ${JSON.stringify(line)}`);
    return { value: visemeOf(shape, place), start: Number(time) };
  });
}

/** Reads Rhubarb Lip Sync's JSON or TSV, as text or bytes, or the JSON parsed. Throws as `format`. */
export function fromRhubarb(output: string | Bytes | object): Timings {
  if (!isUnparsed(output)) return { visemes: readJson(output) };
  const text = textOf(output);
  if (text.trim() === '') throw misread(SERVICE, 'the output is empty');
  return { visemes: text.trimStart().startsWith('{') ? readJson(text) : readTsv(text) };
}

import { own } from '../pose.js';
import type { Bytes } from '../speech/bytes.js';
import type { Timings } from '../speech/speech.js';
import { fieldsOf, isUnparsed, linesOf, misread, secondsOf, stringOf, textOf } from './reading.js';

const MILLISECONDS_A_SECOND = 1000;
const VISEMES: Record<string, string> = {
  ...{ sil: 'sil', p: 'PP', B: 'PP', f: 'FF', T: 'TH', t: 'DD', k: 'kk', S: 'CH', s: 'SS', l: 'nn', J: 'nn' },
  ...{ r: 'RR', a: 'aa', e: 'E', E: 'E', '@': 'E', i: 'ih', o: 'oh', O: 'oh', u: 'ou' },
};
// Each language has its own table, so a letter that is not known gets a mouth that is slightly open.
const OTHER_VISEME = 'DD';

/** Reads speech marks: their JSON lines as text or bytes, or an array of them. Throws as `format`. */
export function fromPolly(speechMarks: string | Bytes | readonly object[]): Timings {
  const entries = isUnparsed(speechMarks)
    ? linesOf(textOf(speechMarks), 'Polly')
    : speechMarks.map((line, index) => ({ line, place: `Polly, mark ${index + 1}` }));
  const timings: Timings = {};
  for (const { line, place } of entries) {
    const { type, time, value: given } = fieldsOf(line, place);
    const start = secondsOf(time, MILLISECONDS_A_SECOND, `${place}, time`);
    const value = stringOf(given, `${place}, value`);
    if (type === 'viseme') {
      (timings.visemes ??= []).push({ value: own(VISEMES, value) ?? OTHER_VISEME, start });
    } else if (type === 'ssml') {
      (timings.marks ??= []).push({ value, start });
    } else if (type === 'word') {
      // A word is a stretch of the input, which may be SSML.
      const word = value.replaceAll(/<[^<>]*>/g, '').trim();
      if (word) (timings.words ??= []).push({ value: word, start });
    } else if (type !== 'sentence') {
      throw misread(place, `unknown type ${JSON.stringify(type)}`);
    }
  }
  return timings;
}

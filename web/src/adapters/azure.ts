import type { Bytes } from '../speech/bytes.js';
import type { Chunk, Timing } from '../speech/speech.js';
import { type Fields, fieldsOf, misread, secondsOf, stringOf } from './reading.js';

const TICKS_A_SECOND = 1e7;
// By Azure's viseme id.
const VISEMES = 'sil aa aa oh E RR ih ou oh aa oh aa kk RR nn SS CH TH FF DD kk PP'.split(' ');

/** The SDK's events have getters. One that has been through JSON has only the private fields behind them. */
function field(event: Fields, name: string): unknown {
  return event[name] ?? event[`priv${name[0].toUpperCase()}${name.slice(1)}`];
}

function readEvent(event: Fields, place: string): ['visemes' | 'words' | 'marks', Timing] | undefined {
  const start = secondsOf(field(event, 'audioOffset'), TICKS_A_SECOND, `${place}, audioOffset`);
  const id = field(event, 'visemeId');
  if (id !== undefined) {
    if (typeof id !== 'number' || !VISEMES[id]) throw misread(place, `there is no viseme ${id}`);
    // An event that carries blend shapes has no time or id of its own.
    return field(event, 'animation') && start === 0 ? undefined : ['visemes', { value: VISEMES[id], start }];
  }
  const value = stringOf(field(event, 'text'), `${place}, text`);
  const boundary = field(event, 'boundaryType');
  if (boundary === undefined && field(event, 'wordLength') === undefined) return ['marks', { value, start }];
  if (boundary === 'PunctuationBoundary' || boundary === 'SentenceBoundary') return undefined;
  const seconds = secondsOf(field(event, 'duration') ?? 0, TICKS_A_SECOND, `${place}, duration`);
  return ['words', seconds > 0 ? { value, start, end: start + seconds } : { value, start }];
}

/**
 * Reads one of the Speech SDK's `visemeReceived`, `wordBoundary`, `bookmarkReached` or `synthesizing` events,
 * or an array of the first three kinds. Throws as `format`.
 */
export function fromAzure(events: object | readonly object[]): Chunk {
  const result = (events as { result?: { audioData?: Bytes } }).result;
  if (result) return { audio: result.audioData };
  const chunk: Chunk = {};
  for (const [index, event] of [events].flat().entries()) {
    const place = `Azure, event ${index + 1}`;
    const [kind, timing] = readEvent(fieldsOf(event, place), place) ?? [];
    if (kind && timing) (chunk[kind] ??= []).push(timing);
  }
  return chunk;
}

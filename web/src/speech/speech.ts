// What an agent hands over to be spoken, and the messages that carry it.
import type { Behaviour, BlockMessage, Composition, VoiceSettings } from '../messages.js';
import { type Bytes, toBase64 } from './bytes.js';

/** A word, character, phoneme, viseme or mark, in seconds from the start of the audio. */
export interface Timing {
  value: string;
  start: number;
  end?: number;
}

const TIMING_KINDS = ['words', 'characters', 'phonemes', 'visemes', 'marks'] as const;

/** Whichever timings a speech service gives. */
export type Timings = Partial<Record<(typeof TIMING_KINDS)[number], Timing[]>>;

/** How to read raw PCM. WAV, MP3, Ogg Opus and FLAC need none of this. */
export interface AudioFormat {
  sampleRate?: number;
  /** By default `s16le`. */
  encoding?: 's16le' | 'f32le' | 'mulaw' | 'alaw' | 'u8' | 's24le' | 's32le';
  channels?: number;
  /** For a stream of timings alone, which would otherwise wait for audio. */
  silent?: boolean;
}

/** Any of sound, its timings and text. */
export interface Chunk extends Timings {
  /** WAV, MP3, Ogg Opus, FLAC or PCM. A string is base64, as some services send it. */
  audio?: Bytes | string;
  /** Text, cut anywhere. Beside audio it is the transcript, and otherwise the daemon speaks it. */
  say?: string;
  /** The times count from this chunk's audio, and not from the utterance's. */
  relative?: boolean;
  /** This chunk ends the stream. */
  last?: boolean;
}

/** A whole utterance. */
export type Speech = Pick<Chunk, 'audio' | 'say'> & Timings & AudioFormat;

/** A piece of the other person's voice. */
export interface Sound extends Pick<Chunk, 'audio'>, Omit<AudioFormat, 'silent'> {
  /** They have finished, as a speech recogniser may know before the daemon does. It needs no audio. */
  last?: boolean;
}

/** The block that an utterance goes in, and its voice. */
export interface SpeechOptions extends VoiceSettings {
  id?: string | number;
  /** By default `CONTINUE` after another utterance, and `APPEND` at first or after `perform`. */
  composition?: Composition;
  /** How much the character gestures by itself, from 0 to 1; by default as its state has it. */
  expressivity?: number;
  /** Behaviours to go with it. The speech's id is `line`, so a stroke may be at `line:WORD`. */
  with?: readonly Behaviour[];
}

// Together these keep a message under the daemon's 4 MiB. The bytes are a multiple of 3, for base64.
const MOST_AUDIO_BYTES = 3 << 19;
const MOST_TIMINGS_OF_A_KIND = 4000;

/** A block of a speech behaviour with these keys. */
export function speechBlock(keys: object, options: SpeechOptions): BlockMessage {
  const { id, composition, expressivity, voice, lang, rate, with: others } = options;
  const speech = { type: 'speech', id: 'line', reportWords: true, expressivity, voice, lang, rate, ...keys };
  return { id, composition, data: [speech, ...(others ?? [])] };
}

/** The keys that say how to read the audio. */
export function formatOf({ audio, sampleRate, encoding, channels }: Speech): AudioFormat {
  const implied = audio instanceof Float32Array ? 'f32le' : undefined;
  return { sampleRate, encoding: encoding ?? implied, channels };
}

function cut<Part>(length: number, most: number, take: (start: number, end: number) => Part): Part[] {
  const count = Math.ceil(length / most);
  return Array.from({ length: count }, (_, index) => take(index * most, (index + 1) * most));
}

/** A chunk's timings, text and audio, as the keys of as few messages as will hold them. */
export function pack(chunk: Chunk): object[] {
  const { audio = '', say } = chunk;
  const text = toBase64(audio);
  const sounds = cut(text.length, (MOST_AUDIO_BYTES / 3) * 4, (start, end) => text.slice(start, end));
  const kinds = TIMING_KINDS.filter((kind) => chunk[kind]?.length);
  const longest = Math.max(0, ...kinds.map((kind) => chunk[kind]!.length));
  const timings = cut(longest, MOST_TIMINGS_OF_A_KIND, (start, end) =>
    Object.fromEntries(kinds.map((kind) => [kind, chunk[kind]!.slice(start, end)])),
  );
  // Timings go first, so that they arrive no later than their audio, and relative ones count from its start.
  const [first, ...rest] = sounds.map((sound) => ({ audio: sound }));
  // Text goes with the first audio, which marks it as a transcript.
  const shared = { ...timings.pop(), ...(say && { say }), ...first };
  return [...timings, ...(Object.keys(shared).length > 0 ? [shared] : []), ...rest];
}

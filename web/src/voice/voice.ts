import type { Character } from '../character.js';
import { Emitter } from '../emitter.js';
import { type BmldError, refusal } from '../error.js';
import { type Connection, PING } from '../connection.js';
import type { AudioSlice, Incoming } from '../messages.js';
import { pcmFromBase64 } from '../speech/bytes.js';
import { Mixer } from './mixer.js';
import type { SoundContext, SoundNode } from './web-audio.js';

/** How to play a voice. */
export interface VoiceOptions {
  /** A node of your own audio graph to play into; by default the speakers. */
  destination?: SoundNode;
  /** The most seconds to wait for sound that is late (0.1). More rides out jitter, and delays a stop. */
  longestBuffer?: number;
}

/** What `Voice.on` can listen to. */
export interface VoiceEvents {
  /** The browser has started or stopped allowing sound. */
  audible: boolean;
  /** The daemon refused to send sound. */
  error: BmldError;
}

// The daemon sends audio only with frames. A few a second keep the clocks' offset known between utterances.
const SUBSCRIPTION = JSON.stringify({ type: 'subscribe', audio: true, fps: 10, format: 'binary', ack: true });
const LONGEST_BUFFER_SECONDS = 0.1;
// The user gestures after which browsers allow sound. A touch counts only when it ends.
const GESTURES = ['pointerdown', 'pointerup', 'keydown'];

/** A character's sound. Make it with `playVoice`. It has a socket of its own. */
export class Voice extends Emitter<VoiceEvents> {
  readonly context: SoundContext;
  readonly #output: GainNode;
  readonly #connection: Connection;
  readonly #listening = new AbortController();
  #mixer?: Mixer;

  constructor(private readonly character: Character, private readonly options: VoiceOptions) {
    super();
    this.context = (options.destination?.context as AudioContext | undefined) ?? new AudioContext();
    this.#output = new GainNode(this.context);
    this.#output.connect(options.destination ?? this.context.destination);
    this.#connection = character.openConnection({
      opened: () => this.#connection.send(SUBSCRIPTION),
      received: (message) => this.#receive(message),
      lost: () => (this.#mixer = undefined),
      quiet: () => this.#connection.send(PING),
    });
    this.#listen();
    character.voice?.dispose();
    character.voice = this;
    if (character.status === 'closed') this.dispose();
  }

  /** False until the browser allows sound, which is at the first click or key press. */
  get isAudible(): boolean {
    return this.context.state === 'running' && !this.#listening.signal.aborted;
  }

  /** The character's time that leaves the speakers at `now`, on `performance.now()`'s clock, if audible. */
  timeHeard(now: number): number | undefined {
    const { contextTime, performanceTime } = this.context.getOutputTimestamp();
    // Both are 0 until the device has begun.
    if (!contextTime || !performanceTime) return undefined;
    return this.#mixer?.timeAt(contextTime + (now - performanceTime) / 1000);
  }

  /** Falls silent and disconnects. Closing the character does the same. */
  dispose(): void {
    if (this.#listening.signal.aborted) return;
    this.#listening.abort();
    this.#connection.close();
    this.#output.disconnect();
    this.#mixer = this.character.voice = undefined;
    if (!this.options.destination) void this.context.close();
  }

  #listen(): void {
    const { signal } = this.#listening;
    const stopListening = this.character.on('status', (status) => status === 'closed' && this.dispose());
    signal.addEventListener('abort', stopListening);
    const restart = (): void => {
      this.#mixer = undefined;
      this.emit('audible', this.isAudible);
    };
    this.context.addEventListener('statechange', restart, { signal });
    // A context that is not ours may have been suspended on purpose.
    if (this.options.destination) return;
    // Closing the context rejects a resume that is still under way.
    const resume = (): void => void this.context.resume().catch(() => {});
    for (const gesture of GESTURES) addEventListener(gesture, resume, { signal, capture: true });
  }

  #receive(message: Incoming): void {
    if (message.type === 'error') {
      const error = refusal(message.errors);
      // With no listener, the user would get silence and no reason.
      if (!this.emit('error', error)) console.error(error);
    }
    if (!this.isAudible) return;
    this.#mixer ??= new Mixer(this.context.sampleRate, this.options.longestBuffer ?? LONGEST_BUFFER_SECONDS);
    if (message.type === 'frame') this.#mixer.tick(message.t, this.context.currentTime);
    if (message.type === 'audio') this.#play(this.#mixer, message);
  }

  #play(mixer: Mixer, slice: AudioSlice): void {
    const { context } = this;
    const grain = mixer.add({ ...slice, samples: pcmFromBase64(slice.pcm) }, context.currentTime);
    if (!grain) return;
    const buffer = context.createBuffer(1, grain.samples.length, context.sampleRate);
    buffer.getChannelData(0).set(grain.samples);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(this.#output);
    source.start(grain.frame / context.sampleRate);
  }
}

/** Plays what the character says, whoever asked for it. Its puppets and faces keep time with the sound. */
export function playVoice(character: Character, options: VoiceOptions = {}): Voice {
  return new Voice(character, options);
}

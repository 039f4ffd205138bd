import type { Character } from '../character.js';
import { Emitter } from '../emitter.js';
import { type BmldError, refusal } from '../error.js';
import { type Connection, PING } from '../connection.js';
import type { AudioSlice, Incoming } from '../messages.js';
import { pcmFromBase64 } from '../speech/bytes.js';
import { Mixer } from './mixer.js';
import { OutputClock } from './output-clock.js';
import type { SoundContext, SoundNode } from './web-audio.js';

/** How to play a voice. */
export interface VoiceOptions {
  /** A node of your own audio graph to play into; by default the speakers. */
  destination?: SoundNode;
  /** The most seconds to wait for sound that is late (4). What is later still is skipped. */
  longestBuffer?: number;
}

/** What `Voice.on` can listen to. */
export interface VoiceEvents {
  /** The browser has started or stopped allowing sound. */
  audible: boolean;
  /** The daemon refused to send sound. */
  error: BmldError;
  /** @internal `Voice.speaker` has changed. */
  speaker: number | undefined;
}

// The daemon sends audio only with frames. A few a second keep the clocks' offset known between utterances.
const SUBSCRIPTION =
  JSON.stringify({ type: 'subscribe', audio: true, events: true, fps: 10, format: 'binary', ack: true });
const FRAMES_TO_SILENCE = 3;
// The daemon goes on sending sound to a blocked page for a little longer than this.
const LONGEST_BUFFER_SECONDS = 4;
// If sound is allowed later than this into an utterance, it joins in where the lips are.
const OPENING_SECONDS = 1.5;
const FADE_TIME_CONSTANT_SECONDS = 0.01;
const RESUME_MILLISECONDS = 500;
// The user gestures after which browsers allow sound. A touch counts only when it ends.
const GESTURES = ['pointerdown', 'pointerup', 'keydown'];

/** A character's sound. Make it with `playVoice`. It has a socket of its own. */
export class Voice extends Emitter<VoiceEvents> {
  readonly context: SoundContext;
  readonly #output: GainNode;
  readonly #clock: OutputClock;
  readonly #connection: Connection;
  readonly #listening = new AbortController();
  /** All that has been scheduled plays through this, so that a stop can fade it out. */
  #scheduled: GainNode;
  #mixer?: Mixer;
  #wasEverAudible = false;
  /** The start of an utterance that came while there was no sound. It is played if sound begins in time. */
  #opening: AudioSlice[] = [];
  #framesWithoutSound = 0;
  #lastResume = 0;
  /** The handles of the block whose sound came last, and of the last that was cut short. */
  #lastHandle?: number;
  #stopped?: number;
  /** @internal The handle of the block whose sound is coming, audible or not. */
  speaker?: number;

  constructor(private readonly character: Character, private readonly options: VoiceOptions) {
    super();
    this.context = (options.destination?.context as AudioContext | undefined) ?? new AudioContext();
    this.#clock = new OutputClock(this.context);
    this.#output = this.#createGain(options.destination ?? this.context.destination);
    this.#scheduled = this.#createGain(this.#output);
    this.#connection = character.openConnection({
      opened: () => this.#connection.send(SUBSCRIPTION),
      received: (message) => this.#receive(message),
      lost: () => this.#forget(),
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
    const time = this.#mixer && this.#clock.timeAt(now);
    return time === undefined ? undefined : this.#mixer?.timeAt(time);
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
    this.context.addEventListener('statechange', () => this.#noteState(), { signal });
    for (const type of GESTURES) addEventListener(type, () => this.#resume(), { signal, capture: true });
  }

  #resume(): void {
    // A context that is not ours may have been suspended on purpose.
    if (this.options.destination) return;
    this.#lastResume = performance.now();
    // Closing the context rejects a resume that is still under way.
    this.context.resume().catch(() => {});
  }

  #noteState(): void {
    if (!this.isAudible) this.#mixer = undefined;
    this.emit('audible', this.isAudible);
  }

  #startMixer(): void {
    this.#wasEverAudible = true;
    this.#mixer = new Mixer(this.context.sampleRate, this.options.longestBuffer ?? LONGEST_BUFFER_SECONDS);
    for (const slice of this.#opening.splice(0)) this.#play(this.#mixer, slice);
  }

  #forget(): void {
    this.#mixer = this.speaker = this.#stopped = undefined;
    this.#opening = [];
  }

  #receive(message: Incoming): void {
    if (this.isAudible && !this.#mixer) this.#startMixer();
    if (message.type === 'frame') this.#receiveFrame(message.t);
    if (message.type === 'audio') this.#receiveSlice(message);
    if (message.type === 'progress' && message.interrupted) this.#cutShort(message.handle);
    if (message.type !== 'error') return;
    const error = refusal(message.errors);
    // With no listener, the user would get silence and no reason.
    if (!this.emit('error', error)) console.error(error);
  }

  #receiveFrame(t: number): void {
    this.#mixer?.tick(t, this.context.currentTime);
    if (t - this.#opening[0]?.t > OPENING_SECONDS) this.#opening = [];
    if (++this.#framesWithoutSound >= FRAMES_TO_SILENCE) this.#setSpeaker(undefined);
  }

  #receiveSlice(slice: AudioSlice): void {
    if (slice.handle === this.#stopped) return;
    const isFirst = slice.handle !== this.speaker;
    this.#framesWithoutSound = 0;
    this.#lastHandle = slice.handle;
    this.#setSpeaker(slice.handle);
    if (this.#mixer) return this.#play(this.#mixer, slice);
    if (isFirst || this.#opening.length > 0) this.#opening.push(slice);
    // A frame is not told of the click in the page round it that allows sound, so it has to ask.
    const isDue = isFirst || performance.now() - this.#lastResume > RESUME_MILLISECONDS;
    if (isDue && !this.#wasEverAudible) this.#resume();
  }

  #setSpeaker(handle: number | undefined): void {
    if (handle !== this.speaker) this.emit('speaker', (this.speaker = handle));
  }

  /** The daemon fades out what is stopped. Behind a long buffer, that would be heard too late. */
  #cutShort(handle: number): void {
    if (handle !== this.#lastHandle) return;
    this.#opening = [];
    if (!this.#mixer?.isDelayed) return;
    this.#stopped = handle;
    this.#mixer.skipAhead();
    this.#scheduled.gain.setTargetAtTime(0, this.context.currentTime, FADE_TIME_CONSTANT_SECONDS);
    this.#scheduled = this.#createGain(this.#output);
  }

  #createGain(destination: SoundNode): GainNode {
    const node = new GainNode(this.context);
    node.connect(destination);
    return node;
  }

  #play(mixer: Mixer, slice: AudioSlice): void {
    const { context } = this;
    const grain = mixer.add({ ...slice, samples: pcmFromBase64(slice.pcm) }, context.currentTime);
    if (!grain) return;
    const buffer = context.createBuffer(1, grain.samples.length, context.sampleRate);
    buffer.getChannelData(0).set(grain.samples);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(this.#scheduled);
    source.start(grain.frame / context.sampleRate);
  }
}

/** Plays what the character says, whoever asked for it. Its puppets and faces keep time with the sound. */
export function playVoice(character: Character, options: VoiceOptions = {}): Voice {
  return new Voice(character, options);
}

import type { Character } from '../character.js';
import { Emitter } from '../emitter.js';
import { BmldError } from '../error.js';
import type { SoundStream } from '../voice/web-audio.js';
import { capture } from './capture.js';

/** What to listen to. */
export interface MicrophoneOptions {
  /** A stream of your own, such as a speech recogniser's or a call's. Its tracks are never stopped. */
  stream?: SoundStream;
}

/** What `Microphone.on` can listen to. */
export interface MicrophoneEvents {
  /** It has stopped by itself: the device was unplugged or taken away, or the daemon refused its sound. */
  error: BmldError;
}

// Without echo cancellation the character would listen to its own voice.
const REQUEST = { audio: { echoCancellation: true, noiseSuppression: true, channelCount: 1 } };
const NOT_SECURE = 'Browsers offer the microphone only to pages on https or localhost.';
/** By the name of the browser's exception. */
const CAUSES: Record<string, string> = {
  NotAllowedError: "Permission to use the microphone was refused. Allow it in this site's settings.",
  NotFoundError: 'No microphone was found.',
  NotReadableError: 'The microphone could not be opened. Another program may be using it.',
};

/** A voice that is being sent to a character. Make it with `openMicrophone`. */
export class Microphone extends Emitter<MicrophoneEvents> {
  readonly #listening = new AbortController();

  /** `stream` is what is heard, which a speech recogniser may share. */
  constructor(private readonly character: Character, readonly stream: SoundStream) {
    super();
  }

  /** Stops sending, and releases the device if it opened one. Closing the character does the same. */
  dispose(): void {
    this.#listening.abort();
  }

  /** @internal */
  async start(ownsStream: boolean): Promise<void> {
    const { signal } = this.#listening;
    const undo = (step: () => unknown): void => signal.addEventListener('abort', step);
    for (const track of this.stream.getAudioTracks()) {
      if (ownsStream) undo(() => track.stop());
      const lose = (): void => this.#fail(new BmldError('microphone', 'The microphone was disconnected.'));
      track.addEventListener('ended', lose, { signal });
    }
    undo(this.character.on('status', (status) => status === 'closed' && this.dispose()));
    if (this.character.status === 'closed') return this.dispose();
    const context = new AudioContext();
    undo(() => context.close());
    await capture(context, this.stream, (audio, sampleRate) => this.#send(audio, sampleRate));
  }

  /** Sound is dropped while there is no connection, since a late reaction is worse than none. */
  #send(audio: Int16Array, sampleRate: number): void {
    if (this.character.status !== 'open' || this.#listening.signal.aborted) return;
    const sent = this.character.hear({ audio, sampleRate });
    sent.catch((error: BmldError) => error.code === 'refused' && this.#fail(error));
  }

  #fail(error: BmldError): void {
    if (this.#listening.signal.aborted) return;
    this.dispose();
    // With no listener, the character would stop listening and give no reason.
    if (!this.emit('error', error)) console.error(error);
  }
}

/**
 * Asks for the microphone, and lets the character hear it. Call it on a click or a key press. It rejects with
 * the code `microphone`, and a message that is fit to show to the user.
 */
export async function openMicrophone(
  character: Character,
  { stream }: MicrophoneOptions = {},
): Promise<Microphone> {
  if (!globalThis.isSecureContext) throw new BmldError('microphone', NOT_SECURE);
  let microphone: Microphone | undefined;
  try {
    microphone = new Microphone(character, stream ?? (await navigator.mediaDevices.getUserMedia(REQUEST)));
    await microphone.start(!stream);
    return microphone;
  } catch (error) {
    microphone?.dispose();
    const { name, message } = error as Error;
    throw new BmldError('microphone', CAUSES[name] ?? `The microphone could not be used: ${message}`);
  }
}

import { type Block, TrackedBlock } from '../block.js';
import { ignorable } from '../deferred.js';
import type { BmldError } from '../error.js';
import { type Chunk, pack } from './speech.js';

/** A block whose speech is sent as it comes. */
export interface SpeechStream extends Block {
  /** False once it has been ended, stopped, refused or disconnected. What is written then is dropped. */
  readonly isOpen: boolean;
  /**
   * Sends a chunk of any size, and resolves when the daemon has it. A bad one is left out: this rejects as
   * `refused`, and the block emits a `warning`. The promise need not be awaited.
   */
  write(chunk: Chunk): Promise<void>;
  /** Says that nothing follows, after writing `chunk` if there is one. */
  end(chunk?: Chunk): Promise<void>;
}

/** Sends a message about the block, and resolves on its final reply. */
export type Send = (message: object, block: TrackedBlock) => Promise<unknown>;

/** A stream, with the methods that pass the daemon's replies and events to it. */
export class TrackedStream extends TrackedBlock implements SpeechStream {
  #isWritten = false;

  constructor(private readonly sendMessage: Send) {
    super();
  }

  get isOpen(): boolean {
    return !this.#isWritten && !this.isOver;
  }

  write(chunk: Chunk): Promise<void> {
    const parts = this.isOpen ? pack(chunk).map((keys) => ({ ...keys, relative: chunk.relative })) : [];
    return this.send(parts, chunk.last);
  }

  end(chunk: Chunk = {}): Promise<void> {
    return this.write({ ...chunk, last: true });
  }

  /** Sends what `pack` gave. */
  send(parts: object[], isLast = false): Promise<void> {
    // `last` is sent in a chunk of its own, so that a bad chunk cannot leave the stream open.
    const messages = this.isOpen ? [...parts, ...(isLast ? [{ last: true }] : [])] : [];
    this.#isWritten ||= isLast;
    return ignorable(Promise.all(messages.map((keys) => this.#sendOne(keys))).then(() => {}));
  }

  async #sendOne(keys: object): Promise<void> {
    try {
      await this.sendMessage({ type: 'chunk', ...keys }, this);
    } catch (error) {
      // A chunk that was on its way during a stop is no error, and `ended` reports a lost connection.
      if (this.isOver) return;
      this.warn((error as BmldError).issues);
      throw error;
    }
  }
}

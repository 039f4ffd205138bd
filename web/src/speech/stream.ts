import { type Block, TrackedBlock } from '../block.js';
import { ignorable } from '../deferred.js';
import type { BmldError } from '../error.js';
import type { Issue } from '../messages.js';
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

/** Sends a message that has no reply unless something is wrong. */
export type Tell = (message: object, warn: (issues: Issue[]) => void) => Promise<unknown>;

/** A stream, with the means to tell it what the daemon said. */
export class TrackedStream extends TrackedBlock implements SpeechStream {
  #isWritten = false;

  constructor(readonly id: string, private readonly tell: Tell) {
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
    // The end goes by itself, so that a bad chunk cannot leave the stream open.
    const messages = this.isOpen ? [...parts, ...(isLast ? [{ last: true }] : [])] : [];
    this.#isWritten ||= isLast;
    return ignorable(Promise.all(messages.map((keys) => this.#sendOne(keys))).then(() => {}));
  }

  /** Drops what is written from now on. */
  abandon(): void {
    this.#isWritten = true;
  }

  async #sendOne(keys: object): Promise<void> {
    try {
      await this.tell({ type: 'chunk', id: this.id, ...keys }, (issues) => this.warn(issues));
    } catch (error) {
      // A chunk that crossed with a stop is nobody's fault, and `ended` tells of a lost connection.
      if (this.isOver) return;
      this.warn((error as BmldError).issues);
      throw error;
    }
  }
}

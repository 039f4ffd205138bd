import { type Block, TrackedBlock } from '../block.js';
import { ignorable } from '../deferred.js';
import { BmldError } from '../error.js';
import { type Request, tagged } from '../requests.js';
import { type Chunk, pack } from './speech.js';

/** A block whose speech is sent as it comes. */
export interface SpeechStream extends Block {
  /** False once it has been ended, stopped, refused or disconnected. What is written then is dropped. */
  readonly isOpen: boolean;
  /**
   * Sends a chunk of any size, and resolves when the daemon has it. A string is `{say}`. A bad chunk is left
   * out: this rejects as `refused`, and the block emits a `warning`. The promise need not be awaited.
   */
  write(chunk: Chunk | string): Promise<void>;
  /** Says that nothing follows, after writing `chunk` if there is one. */
  end(chunk?: Chunk | string): Promise<void>;
}

const ENDS_IN_HIGH_SURROGATE = /[\uD800-\uDBFF]$/;

const chunkOf = (chunk: Chunk | string): Chunk => (typeof chunk === 'string' ? { say: chunk } : chunk);

/** A stream, with the methods that pass the daemon's replies and events to it. */
export class TrackedStream extends TrackedBlock implements SpeechStream {
  #isWritten = false;
  /** The first half of a surrogate pair. UTF-8 cannot carry it alone, so it waits for the second. */
  #highSurrogate = '';

  constructor(private readonly submit: (request: Request) => void) {
    super();
  }

  get isOpen(): boolean {
    return !this.#isWritten && !this.isOver;
  }

  write(written: Chunk | string): Promise<void> {
    const { say, relative, last, ...chunk } = chunkOf(written);
    const parts = this.isOpen ? pack({ ...chunk, say: say && this.#wholeCharacters(say) }) : [];
    return this.send(parts.map((keys) => ({ ...keys, relative })), last);
  }

  end(chunk: Chunk | string = {}): Promise<void> {
    return this.write({ ...chunkOf(chunk), last: true });
  }

  /** Writes each piece, and ends. It closes the source if the stream ends first. Never rejects. */
  async pipe(pieces: AsyncIterable<string>): Promise<void> {
    try {
      for await (const piece of pieces) {
        if (!this.isOpen) break;
        if (typeof piece !== 'string') throw new TypeError(`expected a string, not ${typeof piece}`);
        void this.write(piece);
      }
    } catch (cause) {
      this.error ??= Object.assign(new BmldError('failed', `the text's source failed: ${cause}`), { cause });
    }
    void this.end();
  }

  /** Sends what `pack` gave. */
  send(parts: object[], isLast = false): Promise<void> {
    // `last` is sent in a chunk of its own, so that a bad chunk cannot leave the stream open.
    const ending = isLast ? [...pack({ say: this.#highSurrogate }), { last: true }] : [];
    const messages = this.isOpen ? [...parts, ...ending] : [];
    this.#isWritten ||= isLast;
    return ignorable(Promise.all(messages.map((keys) => this.#sendOne(keys))).then(() => {}));
  }

  #wholeCharacters(piece: string): string {
    const text = this.#highSurrogate + piece;
    this.#highSurrogate = ENDS_IN_HIGH_SURROGATE.exec(text)?.[0] ?? '';
    return text.slice(0, text.length - this.#highSurrogate.length);
  }

  #sendOne(keys: object): Promise<unknown> {
    return new Promise((resolve, reject) => {
      // This runs as the error arrives: a promise's handler may run after the block's end has come too.
      const fail = (error: BmldError): void => {
        // A chunk that was on its way during a stop is no error, and `ended` reports a lost connection.
        if (this.isOver || error.code === 'disconnected') return resolve(undefined);
        this.warn(error.issues);
        reject(error);
      };
      this.submit({
        text: tagged({ type: 'chunk', ...keys }),
        block: this,
        interim: (message) => message.type === 'warning' && this.warn(message.warnings),
        succeed: resolve,
        fail,
      });
    });
  }
}

import { type Deferred, defer, ignorable } from './deferred.js';
import { BmldError } from './error.js';
import type { Accepted, Progress } from './messages.js';

/** How a block ended. */
export interface Ending {
  t: number;
  /** It was removed by a stop, a REPLACE or a change of avatar. */
  interrupted: boolean;
}

/** A block's progress. Every promise settles, and none needs to be awaited. */
export interface Block {
  /** Rejects as `refused` or `disconnected`. */
  readonly accepted: Promise<Accepted>;
  /** Resolves for an interrupted block too. Rejects as `refused` or `disconnected`. */
  readonly ended: Promise<Ending>;
  /**
   * The time of `start`, `end` or `BEHAVIOUR_ID:POINT`, once it has passed. Rejects as `ended` does, or
   * as `interrupted` or `missed` if the block ends without it.
   */
  reached(sync: string): Promise<number>;
}

/** A block, with the means to tell it what the daemon said. */
export class TrackedBlock implements Block {
  readonly #accepted = defer<Accepted>();
  readonly #ended = defer<Ending>();
  readonly #passed = new Map<string, number>();
  readonly #awaited = new Map<string, Deferred<number>>();
  readonly accepted = this.#accepted.promise;
  readonly ended = this.#ended.promise;

  reached(sync: string): Promise<number> {
    const time = this.#passed.get(sync);
    if (time !== undefined) return Promise.resolve(time);
    const point = this.#awaited.get(sync) ?? defer<number>();
    this.#awaited.set(sync, point);
    const missed = this.ended.then(({ interrupted }) => {
      throw interrupted
        ? new BmldError('interrupted', `the block was interrupted before "${sync}"`)
        : new BmldError('missed', `the block ended without a sync point "${sync}"`);
    });
    return ignorable(Promise.race([point.promise, missed]));
  }

  hasPassed(sync: string): boolean {
    return this.#passed.has(sync);
  }

  isAwaiting(sync: string): boolean {
    return this.#awaited.has(sync);
  }

  accept({ id, start, end, warnings }: Accepted): void {
    this.#accepted.resolve({ id, start, end, warnings });
  }

  pass({ sync, t, interrupted = false }: Progress): void {
    if (!interrupted) {
      this.#passed.set(sync, t);
      this.#awaited.get(sync)?.resolve(t);
    }
    if (sync === 'end') this.#ended.resolve({ t, interrupted });
  }

  fail(error: BmldError): void {
    this.#accepted.reject(error);
    this.#ended.reject(error);
  }
}

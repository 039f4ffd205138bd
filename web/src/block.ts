import { type Deferred, defer, ignorable } from './deferred.js';
import { Emitter } from './emitter.js';
import { BmldError } from './error.js';
import type { Accepted, Composition, Heard, Issue, Outline, Progress, Schedule } from './messages.js';

/** How a block ended. One whose speech was cut off says how far it had come. */
export interface Ending extends Partial<Heard> {
  t: number;
  /** It was removed by a stop, a REPLACE, a change of avatar or an error. */
  interrupted: boolean;
  /** That error, or the one that ended the source of its text early. Its code is `failed`. */
  error?: BmldError;
}

/** What `Block.on` can listen to. */
export interface BlockEvents {
  /** Each sync point as it passes, words and marks among them. */
  progress: Progress;
  /** Its times, if `accepted` lacked them, and again whenever a `resume` moves them. */
  scheduled: Schedule;
  /** A problem that was found after the block was accepted. The block plays on. */
  warning: Issue;
  /** Of a block from the `block` event, with the `outlines` option: at once, and after each `scheduled`. */
  outline: Outline;
}

/** A block's progress. Every promise settles, and none needs to be awaited. */
export interface Block extends Pick<Emitter<BlockEvents>, 'on'> {
  /** The number that the daemon gave it, once it is accepted. It is unique on the character. */
  readonly handle?: number;
  /** As the daemon read it, once the block is accepted. */
  readonly composition?: Composition;
  /** Rejects as `refused` or `disconnected`. */
  readonly accepted: Promise<Accepted>;
  /** Resolves once its start and end are both known. Rejects as `reached` does, if it ends before that. */
  readonly scheduled: Promise<Schedule>;
  /** Resolves for an interrupted block too. Rejects as `refused` or `disconnected`. */
  readonly ended: Promise<Ending>;
  /**
   * The time of `start`, `end` or `BEHAVIOUR_ID:POINT`, once it has passed. Rejects as `ended` does, or
   * as `interrupted`, `failed` or `missed` if the block ends without it.
   */
  reached(sync: string): Promise<number>;
}

/** What an interrupted end says about the block's speech, if the block had any. */
export function heardIn({ spoken, heard = '', word, wordIndex }: Progress): Heard | undefined {
  return spoken === undefined ? undefined : { spoken, heard, ...(word !== undefined && { word, wordIndex }) };
}

/** A block, with the methods that pass the daemon's replies and events to it. */
export class TrackedBlock extends Emitter<BlockEvents> implements Block {
  readonly #accepted = defer<Accepted>();
  readonly #scheduled = defer<Schedule>();
  readonly #ended = defer<Ending>();
  readonly #passed = new Map<string, number>();
  readonly #awaited = new Map<string, Deferred<number>>();
  readonly accepted = this.#accepted.promise;
  readonly scheduled = this.#scheduled.promise;
  readonly ended = this.#ended.promise;
  handle?: number;
  composition?: Composition;
  /** The reason for the early end that is to follow. */
  error?: BmldError;
  /** The block has ended, or was refused or disconnected. */
  isOver = false;

  reached(sync: string): Promise<number> {
    const time = this.#passed.get(sync);
    if (time !== undefined) return Promise.resolve(time);
    const point = this.#awaited.get(sync) ?? defer<number>();
    this.#awaited.set(sync, point);
    const missed = this.ended.then(({ interrupted }) => {
      throw interrupted
        ? this.#interruption(`"${sync}"`)
        : new BmldError('missed', `the block ended without a sync point "${sync}"`);
    });
    return ignorable(Promise.race([point.promise, missed]));
  }

  accept({ id, handle, composition, start, end, warnings }: Accepted): void {
    this.handle = handle;
    this.composition = composition;
    this.#accepted.resolve({ id, handle, composition, start, end, warnings });
    if (end !== null) this.#scheduled.resolve({ start, end });
  }

  schedule({ start, end }: Schedule): void {
    this.#scheduled.resolve({ start, end });
    this.emit('scheduled', { start, end });
  }

  describe(outline: Outline): void {
    this.emit('outline', outline);
  }

  warn(issues: Issue[]): void {
    for (const issue of issues) this.emit('warning', issue);
  }

  pass(progress: Progress): void {
    const { sync, t, interrupted = false } = progress;
    if (!interrupted) {
      this.#passed.set(sync, t);
      this.#awaited.get(sync)?.resolve(t);
    }
    if (sync === 'end') this.#end({ t, interrupted, ...heardIn(progress) });
    this.emit('progress', progress);
  }

  fail(error: BmldError): void {
    this.isOver = true;
    for (const { reject } of [this.#accepted, this.#scheduled, this.#ended]) reject(error);
  }

  #end(ending: Ending): void {
    this.isOver = true;
    if (ending.interrupted) this.#scheduled.reject(this.#interruption('its end was known'));
    else this.#scheduled.resolve({ start: this.#passed.get('start') ?? ending.t, end: ending.t });
    this.#ended.resolve(this.error ? { ...ending, error: this.error } : ending);
  }

  #interruption(before: string): BmldError {
    return this.error ?? new BmldError('interrupted', `the block was interrupted before ${before}`);
  }
}

import type { SoundContext } from './web-audio.js';

// Firefox gets an output timestamp by a blocking call to the sound server. With PulseAudio, that can freeze
// the page for good if any stream is just starting. So it is asked seldom, only during sound, and
// not in the context's first second.
const STARTING_SECONDS = 1;
const INTERVAL_MILLISECONDS = 500;
// `currentTime` moves in steps of up to about this, which would make the body jerk.
const STEP_SECONDS = 0.03;

/** Which instant of a running context is leaving the speakers. */
export class OutputClock {
  readonly #start: number;
  /** The context's time minus the page's, and when that was read. */
  #offset = Infinity;
  #readAt = -Infinity;
  #wasExact = false;
  /** Seconds, as of the last timestamp. */
  #latency = 0;

  constructor(private readonly context: SoundContext) {
    this.#start = context.currentTime;
  }

  /** The context's time at `now`, which is on `performance.now()`'s clock. It is rough in silence. */
  timeAt(now: number, isSounding: boolean): number {
    const isExact = isSounding && this.context.currentTime > this.#start + STARTING_SECONDS;
    const isStale = performance.now() - this.#readAt > INTERVAL_MILLISECONDS;
    if (isStale || (isExact && !this.#wasExact)) this.#read(isExact);
    return now / 1000 + this.#offset;
  }

  #read(isExact: boolean): void {
    this.#readAt = performance.now();
    this.#wasExact = isExact;
    const rendered = this.context.currentTime - this.#readAt / 1000;
    const { contextTime, performanceTime }: AudioTimestamp = isExact ? this.context.getOutputTimestamp() : {};
    if (contextTime && performanceTime) this.#latency = rendered - (contextTime - performanceTime / 1000);
    const offset = rendered - this.#latency;
    if (isExact || Math.abs(offset - this.#offset) > STEP_SECONDS) this.#offset = offset;
  }
}

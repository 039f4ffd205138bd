import type { SoundContext } from './web-audio.js';

// There, `getOutputTimestamp` and `outputLatency` are blocking calls to PulseAudio, which now and then never
// return, and freeze the page for good. No feature tells of that, so it goes by the browser's name.
const MUST_NOT_ASK = /Linux.*Firefox\//;
// About what it reports for a device with no delay of its own.
const ASSUMED_LATENCY_SECONDS = 0.04;
// `currentTime` moves in steps of up to about this, which would make the body jerk.
const STEP_SECONDS = 0.03;

/** Which instant of a context is leaving the speakers. */
export class OutputClock {
  readonly #mayAsk = !MUST_NOT_ASK.test(navigator.userAgent);
  /** `currentTime` minus the page's time, without its steps. */
  #offset = Infinity;

  constructor(private readonly context: SoundContext) {}

  /** The context's time at `now`, which is on `performance.now()`'s clock, once the device has begun. */
  timeAt(now: number): number | undefined {
    if (!this.#mayAsk) return this.#estimate(now);
    const { contextTime, performanceTime } = this.context.getOutputTimestamp();
    return contextTime && performanceTime ? contextTime + (now - performanceTime) / 1000 : undefined;
  }

  #estimate(now: number): number {
    const offset = this.context.currentTime - performance.now() / 1000;
    if (Math.abs(offset - this.#offset) > STEP_SECONDS) this.#offset = offset;
    return now / 1000 + this.#offset - ASSUMED_LATENCY_SECONDS;
  }
}

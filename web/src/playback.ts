// How far back frames are kept. Only these tell the clocks' offset, so it follows their drift.
const MEMORY_SECONDS = 2;
// A frame that is later than this is not waited for.
const LONGEST_JITTER_SECONDS = 0.2;
const MARGIN_SECONDS = 0.005;
// The lag changes by playing this much faster or slower, which does not show.
const SLEW_SECONDS_PER_SECOND = 0.05;
const JUMP_SECONDS = 0.5;

interface Arrival<Frame> {
  frame: Frame;
  /** Our clock minus the frame's: their offset, plus its time on the way. */
  lateness: number;
}

/** A jitter buffer: plays frames just late enough to have one on either side. Times are seconds. */
export class Playback<Frame extends { t: number }> {
  #arrivals: Arrival<Frame>[] = [];
  #last?: { now: number; lag: number };

  constructor(private readonly between: (from: Frame, to: Frame, t: number) => Frame) {}

  /** Forgets all frames, as when the clock or the rig is another. */
  clear(): void {
    this.#arrivals = [];
    this.#last = undefined;
  }

  /** Takes a frame that came at `now`. */
  add(frame: Frame, now: number): void {
    this.#arrivals.push({ frame, lateness: now - frame.t });
    while (this.#arrivals[0].frame.t < frame.t - MEMORY_SECONDS) this.#arrivals.shift();
  }

  /** The pose for `now`. It holds the last frame when they stop, and never guesses ahead. */
  sample(now: number): Frame | undefined {
    if (this.#arrivals.length === 0) return undefined;
    const t = now - this.#lagAt(now);
    const next = this.#arrivals.findIndex(({ frame }) => frame.t > t);
    if (next <= 0) return this.#arrivals.at(next)?.frame;
    return this.between(this.#arrivals[next - 1].frame, this.#arrivals[next].frame, t);
  }

  #lagAt(now: number): number {
    const wanted = this.#wantedLag();
    const last = this.#last ?? { now, lag: wanted };
    const gap = wanted - last.lag;
    const step = Math.max(now - last.now, 0) * SLEW_SECONDS_PER_SECOND;
    const lag = Math.abs(gap) > JUMP_SECONDS ? wanted : last.lag + Math.min(Math.max(gap, -step), step);
    this.#last = { now, lag };
    return lag;
  }

  #wantedLag(): number {
    const arrivals = this.#arrivals;
    const latenesses = arrivals.map(({ lateness }) => lateness);
    const awaited = Math.min(Math.max(...latenesses), Math.min(...latenesses) + LONGEST_JITTER_SECONDS);
    // The least gap is the frame rate's; the others are frames that were skipped.
    const gaps = arrivals.slice(1).map(({ frame }, index) => frame.t - arrivals[index].frame.t);
    const interval = gaps.length > 0 ? Math.min(...gaps) : 0;
    return awaited + interval + MARGIN_SECONDS;
  }
}

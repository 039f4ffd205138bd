// How far back frames are kept. Only these tell the clocks' offset, so it follows their drift.
const MEMORY_SECONDS = 2;
// A frame that is later than this is not waited for.
const LONGEST_JITTER_SECONDS = 0.2;
const MARGIN_SECONDS = 0.005;
// The lag changes by playing this much faster or slower, which does not show.
const SLEW_SECONDS_PER_SECOND = 0.05;
const JUMP_SECONDS = 0.5;
// Lips may be this far from the sound while the lag changes, which smooths the audio clock's steps.
const SOUNDING_JUMP_SECONDS = 0.012;

interface Arrival<Frame> {
  frame: Frame;
  /** Our clock minus the frame's: their offset, plus its time on the way. */
  lateness: number;
}

/** A jitter buffer: plays frames just late enough to have one on either side. Times are seconds. */
export class Playback<Frame extends { t: number }> {
  #arrivals: Arrival<Frame>[] = [];
  #last?: { now: number; lag: number; t: number };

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

  /**
   * The pose for `now`, or for `heard` if that instant's sound is playing. It holds the last frame when they
   * stop, and never guesses ahead.
   */
  sample(now: number, heard?: number): Frame | undefined {
    if (this.#arrivals.length === 0) return undefined;
    const t = this.#timeAt(now, heard);
    const next = this.#arrivals.findIndex(({ frame }) => frame.t > t);
    if (next <= 0) return this.#arrivals.at(next)?.frame;
    return this.between(this.#arrivals[next - 1].frame, this.#arrivals[next].frame, t);
  }

  #timeAt(now: number, heard?: number): number {
    const wanted = heard === undefined ? this.#wantedLag() : now - heard;
    const last = this.#last ?? { now, lag: wanted, t: -Infinity };
    const gap = wanted - last.lag;
    const step = Math.max(now - last.now, 0) * SLEW_SECONDS_PER_SECOND;
    const isJump = Math.abs(gap) > (heard === undefined ? JUMP_SECONDS : SOUNDING_JUMP_SECONDS);
    const lag = isJump ? wanted : last.lag + Math.min(Math.max(gap, -step), step);
    // When the sound falls behind, the body waits for it rather than go back.
    const isWaiting = now >= last.now && now - lag < last.t && now - lag > last.t - JUMP_SECONDS;
    this.#last = { now, lag, t: isWaiting ? last.t : now - lag };
    return this.#last.t;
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

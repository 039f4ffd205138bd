// How long frames are kept. The clocks' offset is estimated from these frames alone, so it follows drift.
const MEMORY_SECONDS = 2;
// A frame that is later than this is not waited for.
const LONGEST_JITTER_SECONDS = 0.2;
const MARGIN_SECONDS = 0.005;
// The lag changes by playing up to this much faster or slower, which is too little to see.
const SLEW_SECONDS_PER_SECOND = 0.05;
const JUMP_SECONDS = 0.5;
// Lips may be this far from the sound while the lag changes, which smooths the audio clock's steps.
const SOUNDING_JUMP_SECONDS = 0.012;

interface Arrival<Frame> {
  frame: Frame;
  /** The time of arrival minus the frame's `t`: the clocks' offset plus the network's delay. */
  delay: number;
}

/** A jitter buffer: plays frames just late enough to have one on either side. Times are seconds. */
export class JitterBuffer<Frame extends { t: number }> {
  #arrivals: Arrival<Frame>[] = [];
  #last?: { now: number; lag: number; t: number };

  constructor(private readonly between: (from: Frame, to: Frame, t: number) => Frame) {}

  /** Forgets all frames. Call it when the clock or the rig changes. */
  clear(): void {
    this.#arrivals = [];
    this.#last = undefined;
  }

  /** Takes a frame that came at `now`. */
  add(frame: Frame, now: number): void {
    this.#arrivals.push({ frame, delay: now - frame.t });
    while (this.#arrivals[0].frame.t < frame.t - MEMORY_SECONDS) this.#arrivals.shift();
  }

  /**
   * The pose to show at `now`. `heard` is the character's time whose sound is playing, if any, and the pose
   * then follows it. When frames stop coming, the last one is held; nothing is extrapolated.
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
    const delays = arrivals.map(({ delay }) => delay);
    const awaited = Math.min(Math.max(...delays), Math.min(...delays) + LONGEST_JITTER_SECONDS);
    // The smallest gap is the frame interval. Larger ones are from skipped frames.
    const gaps = arrivals.slice(1).map(({ frame }, index) => frame.t - arrivals[index].frame.t);
    const interval = gaps.length > 0 ? Math.min(...gaps) : 0;
    return awaited + interval + MARGIN_SECONDS;
  }
}

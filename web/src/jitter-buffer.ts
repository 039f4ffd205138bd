// How long frames are kept, which is longer than sound is ever delayed by default.
const MEMORY_SECONDS = 4.5;
// The clocks' offset is estimated from the frames of this long alone, so it follows drift.
const RECENT_SECONDS = 2;
// A frame that is later than this is not waited for.
const LONGEST_JITTER_SECONDS = 0.2;
const MARGIN_SECONDS = 0.005;
// The lag changes by playing up to this much faster or slower, which is too little to see.
const SLEW_SECONDS_PER_SECOND = 0.05;
const JUMP_SECONDS = 0.5;
// Lips may be this far from the sound while the lag changes, which smooths the audio clock's steps.
const SOUNDING_JUMP_SECONDS = 0.012;
// The next frame may be this late before the connection is taken for broken.
const PATIENCE_SECONDS = 0.8;
// A longer time between pictures counts as this, since a slow page may draw before it reads its messages.
const LONGEST_PICTURE_SECONDS = 0.1;
const RESTING_SECONDS = 0.5;

interface Arrival<Frame> {
  frame: Frame;
  /** The time of arrival minus the frame's `t`: the clocks' offset plus the network's delay. */
  delay: number;
}

/** A jitter buffer: plays frames just late enough to have one on either side. Times are seconds. */
export class JitterBuffer<Frame extends { t: number }> {
  #arrivals: Arrival<Frame>[] = [];
  #last?: { now: number; lag: number; t: number };
  #rest?: Omit<Frame, 't'>;
  /** How long pictures have been drawn since a frame came. */
  #waited = 0;
  /** When frames ended. The pose eases to rest from then, until another comes. */
  #ended?: number;

  constructor(private readonly between: (from: Frame, to: Frame, t: number) => Frame) {}

  /** Forgets all frames. Call it when the clock or the rig changes, with that rig's pose at rest. */
  reset(rest?: Omit<Frame, 't'>): void {
    this.#arrivals = [];
    this.#last = undefined;
    this.#rest = rest;
  }

  /** Says that no more frames are coming. */
  end(now: number): void {
    this.#ended ??= now;
  }

  /** Takes a frame that came at `now`. */
  add(frame: Frame, now: number): void {
    this.#waited = 0;
    this.#ended = undefined;
    this.#arrivals.push({ frame, delay: now - frame.t });
    while (this.#arrivals[0].frame.t < frame.t - MEMORY_SECONDS) this.#arrivals.shift();
  }

  /**
   * The pose to show at `now`. `heard` is the character's time whose sound is playing, if any, and the pose
   * then follows it. When frames stop coming, the last one is held for a moment, and then eases to rest.
   */
  sample(now: number, heard?: number): Frame | undefined {
    if (this.#arrivals.length === 0) return undefined;
    this.#waited += Math.min(now - (this.#last?.now ?? now), LONGEST_PICTURE_SECONDS);
    if (this.#waited > PATIENCE_SECONDS + this.#interval()) this.end(now);
    const frame = this.#frameAt(this.#timeAt(now, heard));
    const share = Math.min((now - (this.#ended ?? now)) / RESTING_SECONDS, 1);
    if (share <= 0 || !this.#rest) return frame;
    // From rest to the frame, so that what cannot be blended, such as a drawn mouth, is at rest at once.
    const eased = share * share * (3 - 2 * share);
    return { ...this.between({ ...this.#rest, t: 0 } as Frame, { ...frame, t: 1 }, 1 - eased), t: frame.t };
  }

  #frameAt(t: number): Frame {
    const next = this.#arrivals.findIndex(({ frame }) => frame.t > t);
    if (next <= 0) return this.#arrivals.at(next)!.frame;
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
    this.#last = { now, lag, t: isWaiting ? last.t : Math.min(now - lag, this.#arrivals.at(-1)!.frame.t) };
    return this.#last.t;
  }

  #wantedLag(): number {
    const since = this.#arrivals.at(-1)!.frame.t - RECENT_SECONDS;
    const delays = this.#arrivals.filter(({ frame }) => frame.t >= since).map(({ delay }) => delay);
    const awaited = Math.min(Math.max(...delays), Math.min(...delays) + LONGEST_JITTER_SECONDS);
    return awaited + this.#interval() + MARGIN_SECONDS;
  }

  /** The smallest gap between frames. Larger ones are from skipped frames. */
  #interval(): number {
    const arrivals = this.#arrivals;
    const gaps = arrivals.slice(1).map(({ frame }, index) => frame.t - arrivals[index].frame.t);
    return gaps.length > 0 ? Math.min(...gaps) : 0;
  }
}

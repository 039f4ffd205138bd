import { DelayEstimator } from './delay-estimator.js';
import { type Grain, Resampler } from './resampler.js';

/** Mono sound from the block with that `handle`. Its first sample is at `t` on the character's clock. */
export interface Slice {
  handle: number;
  t: number;
  sampleRate: number;
  samples: Float32Array;
}

interface Track {
  handle: number;
  sampleRate: number;
  /** The `t` of the slice that would continue it. */
  due: number;
  resampler: Resampler;
  /** A slice has been skipped, so the track needs a new resampler. */
  isBroken?: boolean;
}

/** When a slice ends on the device's clock, and that clock minus the character's while it plays. */
interface Span {
  end: number;
  offset: number;
}

const LEAST_BUFFER_SECONDS = 0.06;
// The buffer is longer than this only while there is sound, and only if that would otherwise be lost.
const PROMPT_BUFFER_SECONDS = 0.1;
// The next stall may be a little longer than the last.
const HEADROOM = 1.25;
// A grain begins before its slice, and must be scheduled before that.
const LEAD_SECONDS = 0.008;
const MARGIN_SECONDS = 0.015;
// Sound is skipped once it is this much further behind than the longest buffer.
const SLACK_SECONDS = 0.02;
// Drift is corrected by playing faster or slower: by at most 9 cents, or in silence by too little to see.
const SOUNDING_SLEW = 0.005;
const SILENT_SLEW = 0.05;
// After sound that was delayed, the body catches up at this pace.
const CATCHING_UP_SLEW = 0.5;
const SETTLING_SECONDS = 2;
// Shorter than one sample at any sample rate, and longer than the rounding error of `t`.
const CONTIGUOUS_SECONDS = 5e-6;
const MEMORY_SECONDS = 2;

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/**
 * Schedules the character's sound on the audio device's clock, and converts that clock to the character's.
 * Sound that comes late, as it does while the page is blocked, is delayed and not dropped, up to the longest
 * buffer. `now` is always the device's time up to which sound has already been rendered.
 */
export class Mixer {
  readonly #delays = new DelayEstimator();
  #tracks: Track[] = [];
  #spans: Span[] = [];
  /** The device's clock minus the character's, for sound that begins now. */
  #offset?: number;
  #lastTick = 0;

  constructor(private readonly deviceRate: number, private readonly longestBufferSeconds: number) {}

  /** Whether the buffer has grown for late sound. */
  get isDelayed(): boolean {
    return (this.#offset ?? -Infinity) > this.#delays.minDelay + PROMPT_BUFFER_SECONDS + SLACK_SECONDS;
  }

  /** Forgets the sound that is still to play, which the caller silences, and goes on from the present. */
  skipAhead(): void {
    this.#tracks = [];
    this.#spans = [];
    this.#offset = this.#promptOffset();
  }

  /** Takes the time of a frame, which keeps the clocks' offset up to date during silence. */
  tick(t: number, now: number): void {
    const offset = this.#observe(t, now);
    const slew = this.isDelayed ? CATCHING_UP_SLEW : SILENT_SLEW;
    const step = this.#isSounding(now) ? 0 : Math.max(now - this.#lastTick, 0) * slew;
    this.#offset = clamp(this.#promptOffset(), offset - step, offset + step);
    this.#lastTick = now;
  }

  /** The grain to play for a slice. There is none for one that must be skipped to keep up. */
  add(slice: Slice, now: number): Grain | undefined {
    const offset = this.#observe(slice.t, now);
    const seconds = slice.samples.length / slice.sampleRate;
    const track = this.#trackOf(slice, this.#isSounding(now) ? offset : Math.max(offset, this.#safeOffset()));
    track.due = slice.t + seconds;
    if (!this.#resynchronize(track, slice.t, now)) return undefined;

    const excess = track.resampler.next - slice.t - this.#wantedOffset();
    const speed = 1 + clamp(excess / SETTLING_SECONDS, -SOUNDING_SLEW, SOUNDING_SLEW);
    const grain = track.resampler.extend(slice.samples, speed);
    this.#offset = track.resampler.next - track.due;
    this.#spans.push({ end: track.resampler.next, offset: this.#offset });
    return grain;
  }

  /** The character's time at a time on the device's clock, once anything has come. */
  timeAt(deviceTime: number): number | undefined {
    const offset = this.#spans.find(({ end }) => end > deviceTime)?.offset ?? this.#offset;
    return offset === undefined ? undefined : deviceTime - offset;
  }

  #isSounding(now: number): boolean {
    return this.#spans.some(({ end }) => end > now);
  }

  #offsetFor(bufferSeconds: number): number {
    return this.#delays.minDelay + Math.min(bufferSeconds, this.longestBufferSeconds);
  }

  /** The offset that allows for ordinary jitter. */
  #promptOffset(): number {
    const { jitter } = this.#delays;
    return this.#offsetFor(clamp(jitter + MARGIN_SECONDS, LEAST_BUFFER_SECONDS, PROMPT_BUFFER_SECONDS));
  }

  /** The offset at which sound would play through the recent stalls. */
  #safeOffset(): number {
    return this.#offsetFor(this.#delays.recentJitter * HEADROOM + MARGIN_SECONDS);
  }

  #wantedOffset(): number {
    return Math.max(this.#promptOffset(), this.#safeOffset());
  }

  #isTooFarBehind(offset: number): boolean {
    return offset > this.#delays.minDelay + this.longestBufferSeconds + SLACK_SECONDS;
  }

  /** Notes an arrival, and returns the offset. The offset is reset if either clock has jumped. */
  #observe(t: number, now: number): number {
    this.#delays.add(t, now);
    this.#spans = this.#spans.filter(({ end }) => end > now - MEMORY_SECONDS);
    const offset = this.#offset ?? Infinity;
    const hasJumped = offset < this.#delays.minDelay || this.#isTooFarBehind(offset);
    return (this.#offset = hasJumped ? this.#wantedOffset() : offset);
  }

  #trackOf({ handle, t, sampleRate }: Slice, offset: number): Track {
    this.#tracks = this.#tracks.filter(({ due }) => due > t - MEMORY_SECONDS);
    const alike = this.#tracks.filter((each) => each.handle === handle && each.sampleRate === sampleRate);
    const continued = alike.find(({ due }) => Math.abs(due - t) < CONTIGUOUS_SECONDS);
    if (continued) return continued;
    const resampler = new Resampler(t + offset, sampleRate, this.deviceRate);
    const track = { handle, sampleRate, due: t, resampler };
    this.#tracks.push(track);
    return track;
  }

  /** Restarts the track if it lags or the slice at `t` is late. Returns whether the slice can be played. */
  #resynchronize(track: Track, t: number, now: number): boolean {
    const { next } = track.resampler;
    if (!track.isBroken && next >= now + LEAD_SECONDS && !this.#isTooFarBehind(next - t)) return true;
    const start = t + this.#wantedOffset();
    track.isBroken = start < Math.max(now + LEAD_SECONDS, next);
    if (!track.isBroken) track.resampler = new Resampler(start, track.sampleRate, this.deviceRate);
    return !track.isBroken;
  }
}

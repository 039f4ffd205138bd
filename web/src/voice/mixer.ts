import { Arrivals } from './arrivals.js';
import { type Grain, Run } from './run.js';

/** Mono sound from block `id`. Its first sample is at `t` on the character's clock. */
export interface Slice {
  id: string;
  t: number;
  sampleRate: number;
  samples: Float32Array;
}

interface Track {
  id: string;
  sampleRate: number;
  /** The `t` of the slice that would continue it. */
  due: number;
  run: Run;
  /** A slice has been skipped, so the run cannot go on. */
  isBroken?: boolean;
}

/** A slice's time on the device's clock, and that clock minus the character's. */
interface Span {
  end: number;
  offset: number;
}

const LEAST_BUFFER_SECONDS = 0.06;
// A grain begins before its slice, and must be handed over before that.
const NOTICE_SECONDS = 0.008;
const MARGIN_SECONDS = 0.015;
// Sound is skipped once it is this much further behind than the longest buffer.
const SLACK_SECONDS = 0.02;
// Drift is taken up by playing faster or slower: by at most 9 cents, or in silence as much as does not show.
const SOUNDING_SLEW = 0.005;
const SILENT_SLEW = 0.05;
const SETTLING_SECONDS = 2;
// Under a sample at any rate, and over the rounding of `t`.
const CONTIGUOUS_SECONDS = 5e-6;
const MEMORY_SECONDS = 2;

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/**
 * Lays the character's sound on the audio device's clock, and tells which instant is at any place on it.
 * `now` is always the device's time up to which sound has already been rendered.
 */
export class Mixer {
  readonly #arrivals = new Arrivals();
  #tracks: Track[] = [];
  #spans: Span[] = [];
  /** The device's clock minus the character's, for sound that begins now. */
  #offset?: number;
  #lastTick = 0;

  constructor(private readonly deviceRate: number, private readonly longestBufferSeconds: number) {}

  /** Takes the time of a frame, which keeps the clocks tied through a silence. */
  tick(t: number, now: number): void {
    const offset = this.#observe(t, now);
    const isSounding = this.#spans.some(({ end }) => end > now);
    const step = isSounding ? 0 : Math.max(now - this.#lastTick, 0) * SILENT_SLEW;
    this.#offset = clamp(this.#wantedOffset(), offset - step, offset + step);
    this.#lastTick = now;
  }

  /** The grain to play for a slice. There is none for one that must be skipped to keep up. */
  add(slice: Slice, now: number): Grain | undefined {
    const offset = this.#observe(slice.t, now);
    const seconds = slice.samples.length / slice.sampleRate;
    const track = this.#trackOf(slice, offset);
    track.due = slice.t + seconds;
    if (!this.#makeTimely(track, slice.t, now)) return undefined;

    const excess = track.run.next - slice.t - this.#wantedOffset();
    const speed = 1 + clamp(excess / SETTLING_SECONDS, -SOUNDING_SLEW, SOUNDING_SLEW);
    const grain = track.run.extend(slice.samples, speed);
    this.#offset = track.run.next - track.due;
    this.#spans.push({ end: track.run.next, offset: this.#offset });
    return grain;
  }

  /** The character's time at a time on the device's clock, once anything has come. */
  timeAt(deviceTime: number): number | undefined {
    const offset = this.#spans.find(({ end }) => end > deviceTime)?.offset ?? this.#offset;
    return offset === undefined ? undefined : deviceTime - offset;
  }

  #wantedOffset(): number {
    const { quickest, jitter } = this.#arrivals;
    return quickest + clamp(jitter + MARGIN_SECONDS, LEAST_BUFFER_SECONDS, this.longestBufferSeconds);
  }

  #isTooFarBehind(offset: number): boolean {
    return offset > this.#arrivals.quickest + this.longestBufferSeconds + SLACK_SECONDS;
  }

  /** Notes an arrival, and returns the offset. That starts afresh if either clock has leapt. */
  #observe(t: number, now: number): number {
    this.#arrivals.add(t, now);
    this.#spans = this.#spans.filter(({ end }) => end > now - MEMORY_SECONDS);
    const offset = this.#offset ?? Infinity;
    const hasLeapt = offset < this.#arrivals.quickest || this.#isTooFarBehind(offset);
    return (this.#offset = hasLeapt ? this.#wantedOffset() : offset);
  }

  #trackOf({ id, t, sampleRate }: Slice, offset: number): Track {
    this.#tracks = this.#tracks.filter(({ due }) => due > t - MEMORY_SECONDS);
    const alike = this.#tracks.filter((track) => track.id === id && track.sampleRate === sampleRate);
    const continued = alike.find(({ due }) => Math.abs(due - t) < CONTIGUOUS_SECONDS);
    if (continued) return continued;
    const track = { id, sampleRate, due: t, run: new Run(t + offset, sampleRate, this.deviceRate) };
    this.#tracks.push(track);
    return track;
  }

  /** Starts a new run if the slice at `t` has missed its place or lags. Returns whether it can be played. */
  #makeTimely(track: Track, t: number, now: number): boolean {
    const { next } = track.run;
    if (!track.isBroken && next >= now + NOTICE_SECONDS && !this.#isTooFarBehind(next - t)) return true;
    const start = t + this.#wantedOffset();
    track.isBroken = start < Math.max(now + NOTICE_SECONDS, next);
    if (!track.isBroken) track.run = new Run(start, track.sampleRate, this.deviceRate);
    return !track.isBroken;
  }
}

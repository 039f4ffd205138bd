// Resamples slices of sound into grains: short buffers at the device's rate. Neighbouring grains cross-fade,
// so they add up to the unbroken sound, and a missing grain makes no click.

/** Samples at the device's rate, and the frame of its clock at which they begin. */
export interface Grain {
  frame: number;
  samples: Float32Array;
}

const FADE_SECONDS = 0.003;
// The filter is a sinc under a Blackman window, with this many lobes to each side.
const LOBES = 16;
const STEPS_A_LOBE = 256;
// As a share of the lower rate's Nyquist frequency. It leaves the filter room to fall.
const PASSBAND = 0.92;

function tabulateFilter(): Float32Array {
  return Float32Array.from({ length: LOBES * STEPS_A_LOBE + 2 }, (_, step) => {
    const angle = (Math.PI * step) / STEPS_A_LOBE;
    const taper = 0.42 + 0.5 * Math.cos(angle / LOBES) + 0.08 * Math.cos((2 * angle) / LOBES);
    return step === 0 ? 1 : (taper * Math.sin(angle)) / angle;
  });
}

const FILTER = /* @__PURE__ */ tabulateFilter();

/** The signal's value between samples. `cutoff` is a share of their Nyquist frequency. */
function interpolate(samples: Float32Array, position: number, cutoff: number): number {
  const reach = LOBES / cutoff;
  const last = Math.min(Math.floor(position + reach), samples.length - 1);
  let sum = 0;
  for (let index = Math.max(Math.ceil(position - reach), 0); index <= last; index++) {
    const place = Math.abs(index - position) * cutoff * STEPS_A_LOBE;
    const step = Math.floor(place);
    sum += samples[index] * (FILTER[step] + (FILTER[step + 1] - FILTER[step]) * (place - step));
  }
  return sum * cutoff;
}

const ramp = (share: number): number => Math.min(Math.max(share, 0), 1);

/** Resamples slices that follow one another with no gap. Times are seconds on the device's clock. */
export class Resampler {
  readonly #cutoff: number;
  /** The filter's half-width, the fade's length and the step for each device frame, in input samples. */
  readonly #reach: number;
  readonly #fade: number;
  #step: number;
  #history: Float32Array;
  #samplesTaken = 0;
  /** The device's frame at which the last grain fades to nothing: `#reach` before the end of its slice. */
  #seam: number;

  constructor(start: number, private readonly sampleRate: number, private readonly deviceRate: number) {
    this.#cutoff = PASSBAND * Math.min(deviceRate / sampleRate, 1);
    this.#reach = Math.ceil(LOBES / this.#cutoff);
    this.#fade = Math.ceil(FADE_SECONDS * sampleRate);
    this.#step = sampleRate / deviceRate;
    this.#history = new Float32Array(this.#fade + 2 * this.#reach);
    this.#seam = start * deviceRate - this.#reach / this.#step;
  }

  /** When the next slice's first sample will play. Its grain begins up to 6 ms sooner. */
  get next(): number {
    return (this.#seam + this.#reach / this.#step) / this.deviceRate;
  }

  /** The grain for the next slice, played at `speed` times its own pace. */
  extend(slice: Float32Array, speed: number): Grain {
    const input = this.#take(slice);
    const step = (speed * this.sampleRate) / this.deviceRate;
    const seam = this.#seam + slice.length / step;
    const frame = Math.ceil(this.#seam - this.#fade / this.#step);
    const samples = new Float32Array(Math.ceil(seam) - frame);
    for (let index = 0; index < samples.length; index++) {
      const frames = frame + index - this.#seam;
      // The fade keeps the last grain's pace, so that the two add up exactly.
      const position = this.#fade + frames * (frames < 0 ? this.#step : step);
      const gain = ramp(position / this.#fade) - ramp((position - slice.length) / this.#fade);
      samples[index] = gain * interpolate(input, this.#reach + position, this.#cutoff);
    }
    this.#step = step;
    this.#seam = seam;
    return { frame, samples };
  }

  /** The slice, preceded by as many earlier samples as the filter and the fade need. */
  #take(slice: Float32Array): Float32Array {
    const input = new Float32Array(this.#history.length + slice.length);
    input.set(this.#history);
    input.set(slice, this.#history.length);
    // The first slice may begin in the middle of a sound, so it is faded in.
    for (let index = 0; index < Math.min(this.#fade - this.#samplesTaken, slice.length); index++) {
      input[this.#history.length + index] *= (this.#samplesTaken + index) / this.#fade;
    }
    this.#samplesTaken += slice.length;
    this.#history = input.slice(slice.length);
    return input;
  }
}

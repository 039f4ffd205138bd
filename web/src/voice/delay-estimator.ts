// Longer than the daemon sends without an ack, so that messages which piled up in a stall count as late.
const MIN_DELAY_WINDOW_SECONDS = 1.5;
const JITTER_WINDOW_SECONDS = 10;

interface Arrival {
  t: number;
  /** The time of arrival minus `t`: the clocks' offset plus the network's delay. */
  delay: number;
  /** `delay` minus the `minDelay` at its arrival. */
  excess: number;
}

/** How late the daemon's messages have been, on the audio device's clock. Times are seconds. */
export class DelayEstimator {
  readonly #recent: Arrival[] = [];
  /** The smallest recent delay. It follows the drift between the clocks. */
  minDelay = 0;
  /** The most by which a recent delay has exceeded `minDelay`. */
  jitter = 0;

  /** Notes that a message which was sent at `t` came at `now`. */
  add(t: number, now: number): void {
    const recent = this.#recent;
    const delay = now - t;
    const latest = recent.filter((arrival) => arrival.t > t - MIN_DELAY_WINDOW_SECONDS);
    this.minDelay = Math.min(delay, ...latest.map((arrival) => arrival.delay));
    recent.push({ t, delay, excess: delay - this.minDelay });
    while (recent[0].t < t - JITTER_WINDOW_SECONDS) recent.shift();
    this.jitter = Math.max(...recent.map(({ excess }) => excess));
  }
}

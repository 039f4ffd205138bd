const RECENT_SECONDS = 1.5;
const JITTER_WINDOW_SECONDS = 10;
// Messages come more often than this, unless something holds them up.
const LONGEST_INTERVAL_SECONDS = 0.2;

interface Arrival {
  t: number;
  /** When it came, on a clock that stops in a stall. */
  at: number;
  /** The time of arrival minus `t`: the clocks' offset plus the delay of the network and the page. */
  delay: number;
  /** `delay` minus the `minDelay` at its arrival. */
  excess: number;
}

const mostExcess = (arrivals: Arrival[]): number => Math.max(...arrivals.map(({ excess }) => excess));

/** How late the daemon's messages have been, on the audio device's clock. Times are seconds. */
export class DelayEstimator {
  readonly #arrivals: Arrival[] = [];
  #lastNow = -Infinity;
  /** The smallest recent delay. It follows the drift between the clocks. */
  minDelay = 0;
  /** The most by which a delay has exceeded `minDelay` in ten seconds. */
  jitter = 0;
  /** The same for the recent delays. It soon forgets one stall, but not stalls that follow one another. */
  recentJitter = 0;

  /** Notes that a message which was sent at `t` came at `now`. */
  add(t: number, now: number): void {
    const arrivals = this.#arrivals;
    // Leaving stalls out keeps what came before one recent, so the messages that piled up count as late.
    const at = (arrivals.at(-1)?.at ?? 0) + Math.min(now - this.#lastNow, LONGEST_INTERVAL_SECONDS);
    const arrival = { t, at, delay: now - t, excess: 0 };
    this.#lastNow = now;
    arrivals.push(arrival);
    while (arrivals[0].t < t - JITTER_WINDOW_SECONDS) arrivals.shift();
    const recent = arrivals.filter((each) => each.at > at - RECENT_SECONDS);
    this.minDelay = Math.min(...recent.map(({ delay }) => delay));
    arrival.excess = arrival.delay - this.minDelay;
    this.jitter = mostExcess(arrivals);
    this.recentJitter = mostExcess(recent);
  }
}

// Longer than the daemon goes on without an ack, so that what piled up during a stall is known to be stale.
const QUICKEST_MEMORY_SECONDS = 1.5;
const JITTER_MEMORY_SECONDS = 10;

interface Arrival {
  t: number;
  /** The device's clock minus the character's: their offset, plus the time on the way. */
  lateness: number;
  /** How much later than the quickest of its time. */
  excess: number;
}

/** How late the daemon's messages have been, on the audio device's clock. Times are seconds. */
export class Arrivals {
  readonly #recent: Arrival[] = [];
  /** The least lateness of late. It follows the drift between the clocks. */
  quickest = 0;
  /** The most that any has been later than that. */
  jitter = 0;

  /** Notes that a message which was sent at `t` came at `now`. */
  add(t: number, now: number): void {
    const recent = this.#recent;
    const lateness = now - t;
    const latest = recent.filter((arrival) => arrival.t > t - QUICKEST_MEMORY_SECONDS);
    this.quickest = Math.min(lateness, ...latest.map((arrival) => arrival.lateness));
    recent.push({ t, lateness, excess: lateness - this.quickest });
    while (recent[0].t < t - JITTER_MEMORY_SECONDS) recent.shift();
    this.jitter = Math.max(...recent.map(({ excess }) => excess));
  }
}

import type { Accepted, Block, Ending } from '../src/index.js';
import { create, find } from './dom.js';

interface Bar {
  element: HTMLElement;
  lane: number;
  start: number;
  /** As planned, or Infinity until that is known. A bar that is cut short keeps this length. */
  end: number;
  ending?: Ending;
}

const PIXELS_PER_SECOND = 72;
// The picture stops this long after the last block, so that it can be studied.
const RUN_ON_SECONDS = 0.4;
// A bar whose end is not known reaches this far past the playhead.
const OPEN_SECONDS = 0.8;
const MEMORY_SECONDS = 30;
const MOST_BARS = 200;

const pixels = (seconds: number): string => `${seconds * PIXELS_PER_SECOND}px`;

/** Every sender's blocks, as bars that pass under a playhead, coloured by their composition. */
export class Timeline {
  readonly #track = find('#blocks');
  #bars: Bar[] = [];
  /** The time at pixel 0. Pixels counted from the clock's own zero would grow too large for CSS. */
  #origin = 0;

  clear(): void {
    this.#bars = [];
    this.#track.replaceChildren();
  }

  add(block: Block): void {
    void block.accepted.then((accepted) => {
      const bar = this.#place(accepted);
      if (accepted.end === null) {
        block.reached('start').then((start) => this.#move(bar, start, bar.end), () => {});
        block.scheduled.then(({ start, end }) => this.#move(bar, start, end), () => {});
      }
      block.on('scheduled', ({ start, end }) => this.#move(bar, start, end));
      // It is rejected when the connection ends, and then the timeline is cleared.
      block.ended.then((ending) => this.#end(bar, ending), () => {});
    });
  }

  /** Moves the picture to a time on the character's clock. */
  update(now: number): void {
    const last = Math.max(...this.#bars.map(({ ending }) => ending?.t ?? Infinity));
    const shown = Math.min(now, last + RUN_ON_SECONDS);
    if (this.#bars.length > 0) this.#track.style.setProperty('--shift', pixels(this.#origin - shown));
    for (const { element, start } of this.#bars.filter(({ end }) => end === Infinity)) {
      element.style.width = pixels(Math.max(now - start, 0) + OPEN_SECONDS);
    }
  }

  #place({ id, composition, start, end }: Accepted): Bar {
    const mayBeQueued = this.#bars.some((bar) => !bar.ending && bar.end >= start);
    if (!mayBeQueued) this.#forgetBefore(start - MEMORY_SECONDS);
    if (this.#bars.length === 0) this.#origin = start;
    if (this.#bars.length === MOST_BARS) this.#bars.shift()?.element.remove();

    const element = create('li', {}, id);
    element.dataset.composition = composition;
    const bar = { element, start, end: end ?? Infinity, lane: 0 };
    this.#move(bar, start, bar.end);
    this.#bars.push(bar);
    this.#track.append(element);
    // Only the lanes scroll. scrollIntoView would move the page as well.
    const lanes = find('#timeline .lanes');
    lanes.scrollTop = element.offsetTop + 2 * element.offsetHeight - lanes.clientHeight;
    return bar;
  }

  /** The bar that an APPEND which starts then would follow. */
  #endingAt(time: number): Bar | undefined {
    return this.#bars.find(({ end, ending }) => end === time && !ending?.interrupted);
  }

  #move(bar: Bar, start: number, end: number): void {
    const { element } = bar;
    const followed = this.#endingAt(start);
    Object.assign(bar, { start, end });
    // A CONTINUE overlaps the bar before it, so a run of them would go down like stairs.
    const kept = element.dataset.composition === 'CONTINUE' ? 0 : bar.lane;
    bar.lane = this.#freeLane(bar, followed?.lane ?? kept);
    element.classList.toggle('open', end === Infinity);
    element.style.setProperty('--left', pixels(start - this.#origin));
    element.style.width = pixels(end === Infinity ? OPEN_SECONDS : end - start);
    element.style.setProperty('--lane', `${bar.lane}`);
    const length = end === Infinity ? 'length not known yet' : `${(end - start).toFixed(2)} s`;
    element.title = `${element.textContent}: ${element.dataset.composition}, ${length}`;
  }

  #freeLane(bar: Bar, preferred: number): number {
    const overlapping = this.#bars.filter(({ start, end }) => end > bar.start && start <= bar.end);
    const taken = new Set(overlapping.filter((other) => other !== bar).map(({ lane }) => lane));
    let lane = taken.has(preferred) ? 0 : preferred;
    while (taken.has(lane)) lane++;
    return lane;
  }

  #end(bar: Bar, ending: Ending): void {
    bar.ending = ending;
    if (!ending.interrupted) return;
    if (bar.end === Infinity) this.#move(bar, bar.start, Math.max(ending.t, bar.start));
    bar.element.classList.add('cut');
    bar.element.title += ', cut short';
    bar.element.style.setProperty('--played', pixels(Math.max(ending.t - bar.start, 0)));
  }

  #forgetBefore(time: number): void {
    const isOld = ({ ending }: Bar): boolean => ending !== undefined && ending.t < time;
    for (const { element } of this.#bars.filter(isOld)) element.remove();
    this.#bars = this.#bars.filter((bar) => !isOld(bar));
  }
}

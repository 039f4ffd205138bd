import type { Accepted, Block, Ending } from '../src/index.js';
import { create, find } from './dom.js';

interface Bar {
  element: HTMLElement;
  lane: number;
  start: number;
  /** As planned. It keeps its room when it is cut short, to show what was lost. */
  end: number;
  ending?: Ending;
}

const PIXELS_PER_SECOND = 72;
// The picture stops this long after the last block, so that it can be studied.
const RUN_ON_SECONDS = 0.4;
const MEMORY_SECONDS = 30;
const MOST_BARS = 200;

const pixels = (seconds: number): string => `${seconds * PIXELS_PER_SECOND}px`;

/**
 * Every sender's blocks, as bars that pass under a playhead. Replies do not name a composition, so a
 * bar shows its effect: an APPEND starts at another's end, and a REPLACE starts as others are cut short.
 */
export class Timeline {
  readonly #track = find('#blocks');
  #bars: Bar[] = [];
  /** Bars are placed from here, since the clock itself outgrows what CSS can place exactly. */
  #origin = 0;

  clear(): void {
    this.#bars = [];
    this.#track.replaceChildren();
  }

  add(block: Block): void {
    void block.accepted.then((accepted) => {
      const bar = this.#place(accepted);
      // It is rejected when the connection ends, and then the timeline is cleared.
      block.ended.then((ending) => this.#end(bar, ending), () => {});
    });
  }

  /** Moves the picture to a time on the character's clock. */
  update(now: number): void {
    const last = Math.max(...this.#bars.map(({ ending }) => ending?.t ?? Infinity));
    const shown = Math.min(now, last + RUN_ON_SECONDS);
    if (this.#bars.length > 0) this.#track.style.setProperty('--shift', pixels(this.#origin - shown));
  }

  #place({ id, start, end }: Accepted): Bar {
    const followed = this.#bars.find((bar) => !bar.ending && bar.end === start);
    if (!followed) this.#forgetBefore(start - MEMORY_SECONDS);
    if (this.#bars.length === 0) this.#origin = start;
    if (this.#bars.length === MOST_BARS) this.#bars.shift()?.element.remove();

    const element = create('li', {}, id);
    const bar = { element, start, end: end ?? start, lane: this.#freeLane(start, followed?.lane) };
    element.style.setProperty('--left', pixels(start - this.#origin));
    element.style.width = pixels(bar.end - start);
    element.style.setProperty('--lane', `${bar.lane}`);
    this.#label(bar, followed ? 'APPEND' : 'MERGE');
    this.#bars.push(bar);
    this.#track.append(element);
    // The lanes alone: scrollIntoView would move the page as well.
    const lanes = find('#timeline .lanes');
    lanes.scrollTop = element.offsetTop + 2 * element.offsetHeight - lanes.clientHeight;
    return bar;
  }

  #freeLane(start: number, preferred = 0): number {
    const taken = new Set(this.#bars.filter(({ end }) => end > start).map(({ lane }) => lane));
    let lane = taken.has(preferred) ? 0 : preferred;
    while (taken.has(lane)) lane++;
    return lane;
  }

  #end(bar: Bar, ending: Ending): void {
    bar.ending = ending;
    if (!ending.interrupted) return;
    bar.element.classList.add('cut');
    bar.element.title += ', cut short';
    bar.element.style.setProperty('--played', pixels(Math.max(ending.t - bar.start, 0)));
    const newest = this.#bars.at(-1);
    if (newest && newest !== bar && newest.start === ending.t) this.#label(newest, 'REPLACE');
  }

  #label({ element, start, end }: Bar, composition: string): void {
    element.dataset.composition = composition;
    element.title = `${element.textContent}: ${composition}, ${(end - start).toFixed(2)} s`;
  }

  #forgetBefore(time: number): void {
    const isOld = ({ ending }: Bar): boolean => ending !== undefined && ending.t < time;
    for (const { element } of this.#bars.filter(isOld)) element.remove();
    this.#bars = this.#bars.filter((bar) => !isOld(bar));
  }
}

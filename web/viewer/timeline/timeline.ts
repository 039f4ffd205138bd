import type { Block, Character, Outline } from '../../src/index.js';
import { find } from '../dom.js';
import { Axis } from './axis.js';
import { Bar } from './bar.js';

// The picture stops this long after the last block, so that it can be studied.
const RUN_ON_SECONDS = 0.4;
const MOST_BARS = 500;
// Pixels that were counted from the clock's own zero would grow too large for CSS.
const FARTHEST_ORIGIN_PIXELS = 1e5;

/** Scrolls the rows alone: scrollIntoView would move the page as well. */
function reveal({ offsetTop, offsetHeight }: HTMLElement): void {
  const rows = find('#timeline .rows');
  rows.scrollTop = Math.min(offsetTop, offsetTop + offsetHeight - rows.clientHeight);
}

/** Every sender's blocks, as bars that pass under a playhead, coloured by their composition. */
export class Timeline {
  readonly #track = find('#blocks');
  readonly #axis = new Axis();
  /** By handle, oldest first. */
  readonly #bars = new Map<number, Bar>();
  #now = 0;
  /** The time at the track's pixel 0. */
  #origin = 0;

  /** Blocks with `hiddenIds` are left out. */
  constructor(private readonly hiddenIds: string[]) {}

  /** Shows this character, in place of the last. */
  follow(character: Character): void {
    let created: number | undefined;
    this.#clear();
    character.on('settings', (settings) => {
      // A character that is made again has another clock, and other handles.
      if (settings.created !== created) this.#clear();
      created = settings.created;
    });
    character.on('block', (block) => {
      const stopListening = block.on('outline', (outline) => {
        stopListening();
        if (!this.hiddenIds.includes(outline.id)) this.#add(block, outline);
      });
    });
  }

  /** Moves the picture to a time on the character's clock. */
  update(now: number): void {
    this.#now = now;
    const bars = [...this.#bars.values()];
    if (bars.length === 0) return;
    const lastEnding = Math.max(...bars.map(({ ending }) => ending?.t ?? Infinity));
    const present = Math.min(now, lastEnding + RUN_ON_SECONDS);
    this.#axis.update(present, {
      start: Math.min(...bars.map(({ start }) => start)),
      end: Math.max(present, ...bars.map((bar) => bar.reach(now))),
    });
    const { view, pixelsPerSecond } = this.#axis;
    if (Math.abs(view.start - this.#origin) * pixelsPerSecond > FARTHEST_ORIGIN_PIXELS) {
      this.#origin = view.start;
    }
    this.#track.style.setProperty('--second', `${pixelsPerSecond}px`);
    this.#track.style.translate = `${(this.#origin - view.start) * pixelsPerSecond}px`;
    for (const bar of bars) bar.draw(now, view, { origin: this.#origin, pixelsPerSecond });
  }

  #clear(): void {
    this.#bars.clear();
    this.#track.replaceChildren();
    this.#axis.followPresent();
  }

  #remove(handle: number): void {
    this.#bars.get(handle)?.element.remove();
    this.#bars.delete(handle);
  }

  #add(block: Block, outline: Outline): void {
    // After a reconnection, the blocks that are still there are reported again.
    this.#remove(outline.handle);
    if (this.#bars.size === MOST_BARS) {
      const entries = [...this.#bars];
      this.#remove((entries.find(([, { ending }]) => ending) ?? entries[MOST_BARS - 1])[0]);
    }
    const bar = new Bar();
    this.#bars.set(outline.handle, bar);
    this.#track.append(bar.element);
    this.#place(bar, outline);
    block.on('outline', (latest) => this.#place(bar, latest));
    block.on('progress', (progress) => {
      bar.pass(progress);
      if (progress.sync === 'start' && this.#axis.isFollowing) reveal(bar.element);
    });
    block.ended.then((ending) => bar.finish(ending), () => bar.lose(this.#now));
  }

  /** Puts the bar in the highest rows that are free for its whole length. */
  #place(bar: Bar, outline: Outline): void {
    bar.describe(outline);
    const isBeside = (other: Bar): boolean =>
      other !== bar && (other.start === bar.start || (other.end > bar.start && other.start < bar.end));
    bar.top = 0;
    for (const other of [...this.#bars.values()].filter(isBeside).sort((a, b) => a.top - b.top)) {
      if (other.top < bar.top + bar.height) bar.top = Math.max(bar.top, other.top + other.height);
    }
    const { view, pixelsPerSecond } = this.#axis;
    bar.draw(this.#now, view, { origin: this.#origin, pixelsPerSecond });
  }
}

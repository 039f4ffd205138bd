import type { Ending, Outline, Progress, SyncPoint } from '../../src/index.js';
import { create, inWords } from '../dom.js';
import type { Span } from './axis.js';
import { type Strip, arrange, drawStrip } from './rows.js';

/** How times become pixels of the track. */
export interface Scale {
  origin: number;
  pixelsPerSecond: number;
}

// A bar whose end is not known reaches this far past the playhead.
const OPEN_SECONDS = 0.8;
// Frames, and so the playhead, may be a little ahead of the report of a block's end.
const OVERDUE_SECONDS = 0.5;
const MOST_REPORTED_POINTS = 1000;

/** One block on the timeline: a heading, and under it a row for each behaviour that plays at once. */
export class Bar implements Span {
  readonly #heading = create('b');
  readonly #points = create('div');
  readonly element = create('li', {}, this.#heading, this.#points);
  readonly #reported: SyncPoint[] = [];
  #outline!: Outline;
  #strips: Strip[] = [];
  #arePointsCurrent = false;
  #drawn = '';
  start = 0;
  /** As planned, or Infinity until that is known. A bar that is cut short keeps this length. */
  end = Infinity;
  /** Its first row, and how many it takes. */
  top = 0;
  height = 1;
  ending?: Ending;
  /** The connection ended before the block did. */
  isLost = false;

  describe(outline: Outline): void {
    this.#outline = outline;
    this.start = outline.start;
    this.end = outline.end ?? Infinity;
    this.#strips = arrange(outline.behaviours);
    this.height = 1 + Math.max(0, ...this.#strips.map(({ row }) => row + 1));
    this.#arePointsCurrent = false;
    this.#heading.textContent = outline.id;
    this.#heading.dataset.label = inWords(outline.composition);
    this.element.dataset.composition = outline.composition;
    this.#explain();
  }

  pass({ sync, t }: Progress): void {
    if (sync === 'start') this.start = t;
    if (!sync.includes(':')) return;
    if (this.#reported.push({ sync, offset: t - this.start }) > MOST_REPORTED_POINTS) this.#reported.shift();
    this.#arePointsCurrent = false;
  }

  finish(ending: Ending): void {
    this.ending = ending;
    const isOverdue = this.end === Infinity || this.end < ending.t;
    if (isOverdue) this.end = Math.max(ending.t, this.start);
    this.element.classList.toggle('cut', ending.interrupted);
    this.#explain();
  }

  lose(now: number): void {
    this.isLost = true;
    this.finish({ t: now, interrupted: false });
  }

  /** Where it reaches at present. A paused block goes on past its planned end. */
  reach(now: number): number {
    return this.#isOpen(now) ? Math.max(now, this.start) + OPEN_SECONDS : this.end;
  }

  /** Only a bar in view has elements for its points, since there may be hundreds of bars. */
  draw(now: number, view: Span, { origin, pixelsPerSecond }: Scale): void {
    const { element, start, top, height, ending } = this;
    const end = this.reach(now);
    const isInView = start <= view.end && end >= view.start;
    if (isInView && !this.#arePointsCurrent) {
      this.#points.replaceChildren(...this.#strips.map((strip) => drawStrip(strip, this.#reported)));
    } else if (!isInView && this.#points.firstChild) {
      this.#points.replaceChildren();
    }
    this.#arePointsCurrent = isInView;

    const pixels = (seconds: number): string => `${Math.max(seconds, 0) * pixelsPerSecond}px`;
    // The heading stays in sight while a long bar leaves by the left edge.
    const indent = pixels(isInView ? view.start - start : 0);
    if (this.#heading.style.marginLeft !== indent) this.#heading.style.marginLeft = indent;
    const style = {
      left: `${(start - origin) * pixelsPerSecond}px`,
      width: pixels(end - start),
      '--top': `${top}`,
      '--rows': `${height}`,
      '--played': ending?.interrupted ? pixels(ending.t - start) : '100%',
    };
    element.classList.toggle('open', this.#isOpen(now));
    const drawn = Object.values(style).join();
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
  }

  #isOpen(now: number): boolean {
    return !this.ending && (this.end === Infinity || now > this.end + OVERDUE_SECONDS);
  }

  #explain(): void {
    const { id, composition, behaviours, behaviourCount } = this.#outline;
    const facts = [
      composition,
      this.end === Infinity ? 'length not known yet' : `${(this.end - this.start).toFixed(2)} s`,
      this.ending?.interrupted && 'cut short',
      this.isLost && 'not followed to its end',
      behaviourCount > behaviours.length && `${behaviours.length} of ${behaviourCount} behaviours shown`,
    ];
    this.element.title = `${id}: ${facts.filter(Boolean).join(', ')}`;
  }
}

import { MathUtils } from 'three';
import { create, find } from '../dom.js';

/** A stretch of the character's clock. */
export interface Span {
  start: number;
  end: number;
}

const PIXELS_PER_SECOND = { least: 0.5, first: 100, most: 2000 };
/** Where the present is while the view follows it, as a share of the width. */
const PLAYHEAD_SHARE = 0.7;
const STEP_ZOOM = 1.5;
const STEP_SHARE = 0.2;
const WHEEL_PIXELS_TO_DOUBLE = 200;
const WHEEL_LINE_PIXELS = 20;
const TAP_PIXELS = 4;
const LEAST_TICK_PIXELS = 64;
const TICK_SECONDS = [0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300];

const { clamp } = MathUtils;

/** Which part of the clock is in view, with its ruler, and the pointers, keys and buttons that move it. */
export class Axis {
  readonly #window = find('#timeline .window');
  readonly #ruler = find('#ruler');
  readonly #nowButton = find<HTMLButtonElement>('#timeline-now');
  /** The x of each pointer that is down. */
  readonly #pointers = new Map<number, number>();
  #width = 0;
  #present = 0;
  #extent: Span = { start: 0, end: 0 };
  /** The time at the left edge, or undefined while the view follows the present. */
  #pinned?: number;
  pixelsPerSecond = PIXELS_PER_SECOND.first;

  constructor() {
    new ResizeObserver(() => (this.#width = this.#window.clientWidth)).observe(this.#window);
    find('#zoom-in').addEventListener('click', () => this.#zoom(STEP_ZOOM));
    find('#zoom-out').addEventListener('click', () => this.#zoom(1 / STEP_ZOOM));
    this.#nowButton.addEventListener('click', () => this.followPresent());
    this.#window.addEventListener('wheel', (event) => this.#onWheel(event), { passive: false });
    this.#listenToPointers();
    this.#listenToKeys();
  }

  get view(): Span {
    const seconds = this.#width / this.pixelsPerSecond;
    const start = this.#pinned ?? this.#present - seconds * PLAYHEAD_SHARE;
    return { start, end: start + seconds };
  }

  get isFollowing(): boolean {
    return this.#pinned === undefined;
  }

  followPresent(): void {
    this.#pinned = undefined;
    this.#nowButton.classList.remove('primary');
  }

  /** Draws the ruler and the playhead. Panning keeps a part of `extent` in view. */
  update(present: number, extent: Span): void {
    this.#present = present;
    this.#extent = extent;
    const { start, end } = this.view;
    const xOf = (time: number): string => `${(time - start) * this.pixelsPerSecond}px`;
    find('#playhead').style.translate = xOf(clamp(present, start - 1, end + 1));
    const step = TICK_SECONDS.find((seconds) => seconds * this.pixelsPerSecond >= LEAST_TICK_PIXELS)!;
    const first = Math.max(Math.floor(start / step), 0);
    const count = Math.max(Math.ceil(end / step) - first, 0);
    while (this.#ruler.childElementCount < count) this.#ruler.append(create('span'));
    while (this.#ruler.childElementCount > count) this.#ruler.lastChild!.remove();
    this.#ruler.querySelectorAll('span').forEach((tick, index) => {
      const time = (first + index) * step;
      const label = `${Number(time.toFixed(2))} s`;
      if (tick.textContent !== label) tick.textContent = label;
      tick.style.translate = xOf(time);
    });
  }

  #pin(start: number): void {
    const seconds = this.#width / this.pixelsPerSecond;
    const margin = seconds * STEP_SHARE;
    this.#pinned = clamp(start, this.#extent.start + margin - seconds, this.#extent.end - margin);
    this.#nowButton.classList.add('primary');
  }

  #pan(pixels: number): void {
    this.#pin(this.view.start + pixels / this.pixelsPerSecond);
  }

  /** The time under `clientX` stays there. Without one, the present does, or else the middle. */
  #zoom(factor: number, clientX?: number): void {
    const x = clientX === undefined ? this.#width / 2 : clientX - this.#window.getBoundingClientRect().x;
    const time = this.view.start + x / this.pixelsPerSecond;
    const { least, most } = PIXELS_PER_SECOND;
    this.pixelsPerSecond = clamp(this.pixelsPerSecond * factor, least, most);
    if (clientX !== undefined || !this.isFollowing) this.#pin(time - x / this.pixelsPerSecond);
  }

  /** A plain turn of the wheel is left to scroll the rows and the page. A trackpad's pinch has Ctrl. */
  #onWheel(event: WheelEvent): void {
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PIXELS;
    const [x, y] = [event.deltaX * unit, event.deltaY * unit];
    if (event.ctrlKey || event.metaKey) this.#zoom(2 ** (-y / WHEEL_PIXELS_TO_DOUBLE), event.clientX);
    else if (Math.abs(x) > Math.abs(y)) this.#pan(x);
    else if (event.shiftKey) this.#pan(y);
    else return;
    event.preventDefault();
  }

  #listenToPointers(): void {
    this.#window.addEventListener('pointerdown', ({ pointerId, clientX, button }) => {
      if (button === 0) this.#pointers.set(pointerId, clientX);
    });
    // On the window, since a drag may leave the timeline.
    addEventListener('pointermove', (event) => this.#drag(event));
    for (const type of ['pointerup', 'pointercancel'] as const) {
      addEventListener(type, ({ pointerId }) => this.#pointers.delete(pointerId));
    }
  }

  /** One pointer pans. Two zoom, about the one that has not moved. */
  #drag({ pointerId, clientX }: PointerEvent): void {
    const last = this.#pointers.get(pointerId);
    if (last === undefined || (this.isFollowing && Math.abs(clientX - last) < TAP_PIXELS)) return;
    this.#pointers.set(pointerId, clientX);
    const [, other] = [...this.#pointers].find(([id]) => id !== pointerId) ?? [];
    if (other === undefined) return this.#pan(last - clientX);
    const gapTo = (x: number): number => Math.max(Math.abs(x - other), LEAST_TICK_PIXELS / 2);
    this.#zoom(gapTo(clientX) / gapTo(last), other);
  }

  #listenToKeys(): void {
    const actions: Record<string, () => void> = {
      ArrowLeft: () => this.#pan(-this.#width * STEP_SHARE),
      ArrowRight: () => this.#pan(this.#width * STEP_SHARE),
      '+': () => this.#zoom(STEP_ZOOM),
      '=': () => this.#zoom(STEP_ZOOM),
      '-': () => this.#zoom(1 / STEP_ZOOM),
      Home: () => this.#pin(this.#extent.start - LEAST_TICK_PIXELS / this.pixelsPerSecond),
      End: () => this.followPresent(),
    };
    find('#timeline').addEventListener('keydown', (event) => {
      if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      actions[event.key]();
    });
  }
}

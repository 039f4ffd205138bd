import type { Pose } from '../src/index.js';
import { create, find } from './dom.js';

interface Meter {
  row: HTMLElement;
  figure: HTMLElement;
  lastActive: number;
}

// A weight stays listed for a while after it has gone, or each blink would shake the list.
const LINGER_SECONDS = 5;
const LEAST_WEIGHT = 0.005;

/** A meter for each weight that is, or has just been, above zero. */
export class Weights {
  readonly #meters = new Map<string, Meter>();

  clear(): void {
    this.#meters.clear();
    find('#meters').replaceChildren();
  }

  update({ t, weights }: Pose): void {
    const active = new Map(Object.entries(weights).filter(([, weight]) => weight >= LEAST_WEIGHT));
    for (const name of active.keys()) (this.#meters.get(name) ?? this.#add(name)).lastActive = t;
    for (const [name, { row, figure, lastActive }] of this.#meters) {
      const text = (active.get(name) ?? 0).toFixed(2);
      if (t - lastActive > LINGER_SECONDS) {
        row.remove();
        this.#meters.delete(name);
      } else if (figure.textContent !== text) {
        figure.textContent = text;
        row.style.setProperty('--weight', text);
        row.classList.toggle('idle', !active.has(name));
      }
    }
  }

  #add(name: string): Meter {
    const figure = create('span');
    const row = create('li', { title: name }, create('span', {}, name), figure);
    const meter = { row, figure, lastActive: 0 };
    this.#meters.set(name, meter);
    find('#meters').append(row);
    return meter;
  }
}

// A block's behaviours as rows of strips, each cut into phases at its sync points.
import type { BehaviourOutline, SyncPoint } from '../../src/index.js';
import { create } from '../dom.js';

/** A behaviour's place in its block. Its `end` is Infinity until that is known. */
export interface Strip {
  behaviour: BehaviourOutline;
  start: number;
  end: number;
  row: number;
}

/** Puts each behaviour in the first row that is free when it starts. */
export function arrange(behaviours: BehaviourOutline[]): Strip[] {
  const strips = behaviours.flatMap((behaviour) => {
    const offsetOf = (name: string): number | undefined =>
      behaviour.points.find(({ sync }) => sync === name)?.offset;
    const start = offsetOf('start');
    return start === undefined ? [] : [{ behaviour, start, end: offsetOf('end') ?? Infinity, row: 0 }];
  });
  const lastInRow: Strip[] = [];
  for (const strip of strips.sort((first, second) => first.start - second.start)) {
    const free = lastInRow.findIndex(({ start, end }) => end <= strip.start && start < strip.start);
    strip.row = free < 0 ? lastInRow.length : free;
    lastInRow[strip.row] = strip;
  }
  return strips;
}

/** The names at each instant, in order of time. The same point may have come in a report too. */
function instantsOf(points: SyncPoint[]): [number, string[]][] {
  const instants = new Map<number, string[]>();
  for (const { sync, offset } of points) {
    const time = Number(offset.toFixed(3));
    instants.set(time, [...new Set(instants.get(time)).add(sync)]);
  }
  return [...instants].sort(([first], [second]) => first - second);
}

/** Gives the element its start within its parent, and its length, both in seconds. */
function placed(element: HTMLElement, offset: number, seconds: number): HTMLElement {
  element.style.setProperty('--offset', `${offset}`);
  if (seconds === Infinity) element.style.width = '100%';
  else element.style.setProperty('--seconds', `${seconds}`);
  return element;
}

/** `reported` has the block's points that have passed, as `ID:POINT`. A stream's words come only so. */
export function drawStrip({ behaviour, start, end, row }: Strip, reported: SyncPoint[]): HTMLElement {
  const { type, id, points, marks } = behaviour;
  const prefix = id === undefined ? '' : `${id}:`;
  const passed = reported
    .filter(({ sync }) => prefix && sync.startsWith(prefix))
    .map(({ sync, offset }) => ({ sync: sync.slice(prefix.length), offset }));
  const instants = instantsOf([...points, ...marks, ...passed]);
  const name = id === undefined ? type : `${id} (${type})`;
  const phases = instants.map(([time, names], index) => {
    const title = `${name}: ${names.join(', ')} at ${time.toFixed(2)} s of the block`;
    const phase = create('span', { className: 'point', title, role: 'img' });
    phase.dataset.sync = names.map((sync) => prefix + sync).join(' ');
    phase.dataset.label = names.join(', ');
    return placed(phase, time - start, (instants[index + 1]?.[0] ?? end) - time);
  });
  const strip = create('div', { className: 'strip' }, ...phases);
  strip.dataset.label = name;
  strip.style.setProperty('--row', `${row}`);
  strip.style.setProperty('--name-width', `${name.length + 1}ch`);
  return placed(strip, start, end - start);
}

// Small curves and vectors. Every length in the generator is in millimetres until it is written out.
import { MathUtils, Vector3 } from 'three';

export type Triple = readonly [number, number, number];

/** Radians in a circle. */
export const TURN = 2 * Math.PI;
export const { clamp, lerp, degToRad: radians } = MathUtils;

/** A new vector. */
export const vector = (x = 0, y = 0, z = 0): Vector3 => new Vector3(x, y, z);

/** A copy of `point` on the other side of the body. */
export const reflected = ({ x, y, z }: Vector3): Vector3 => vector(-x, y, z);

/** `count` + 1 even steps from `from` to `to`, both included. */
export function steps(count: number, from = 0, to = 1): number[] {
  return Array.from({ length: count + 1 }, (_, index) => lerp(from, to, index / count));
}

/** `count` even angles round a circle, from 0. */
export const angles = (count: number): number[] => steps(count, 0, TURN).slice(0, -1);

/** Eases from 0 at `from` to 1 at `to`, which may be the smaller. */
export function ramp(value: number, from: number, to: number): number {
  const way = clamp((value - from) / (to - from), 0, 1);
  return way * way * (3 - 2 * way);
}

/** Squares off a circle, when it is applied to both the sine and the cosine. */
export const boxy = (value: number): number => Math.sign(value) * Math.abs(value) ** 0.82;

/** A bell that is 1 at 0 and exactly 0 from a distance of 1, which keeps morph targets sparse. */
export function bell(x: number, y = 0): number {
  return Math.max(0, 1 - x * x - y * y) ** 3;
}

/** The smaller of two distances, with the corner between them rounded over `radius`. */
export function smoothMinimum(first: number, second: number, radius: number): number {
  const overlap = Math.max(0, 1 - Math.abs(first - second) / radius);
  return Math.min(first, second) - (overlap ** 3 * radius) / 6;
}

/** A smooth curve through evenly spaced `values`, at `way` from 0 to 1. */
export function spline(values: readonly number[], way: number): number {
  const last = values.length - 1;
  const index = Math.min(Math.floor(way * last), last - 1);
  const part = way * last - index;
  const [from, to] = [values[index], values[index + 1]];
  const leaving = index > 0 ? (to - values[index - 1]) / 2 : to - from;
  const arriving = index + 1 < last ? (values[index + 2] - from) / 2 : to - from;
  return lerp(from, to, ramp(part, 0, 1)) + part * (1 - part) * lerp(leaving, -arriving, part);
}

/** A smooth path through evenly spaced `points`, at `way` from 0 to 1. */
export function along(points: readonly Triple[], way: number): Vector3 {
  const coordinates = [0, 1, 2].map((axis) => points.map((point) => point[axis]));
  return vector(...coordinates.map((values) => spline(values, way)));
}

/** Where `distance` passes through zero between a place `inside` a solid and one `outside` it. */
export function crossing(distance: (at: number) => number, inside: number, outside: number): number {
  const tolerance = 0.002;
  while (Math.abs(outside - inside) > tolerance) {
    const middle = (inside + outside) / 2;
    if (distance(middle) < 0) inside = middle;
    else outside = middle;
  }
  return (inside + outside) / 2;
}

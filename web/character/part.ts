// What the modelling files hand to the writer.
import type { Vector3 } from 'three';
import { reflected, vector } from './geometry/maths.js';
import { type Surface, type Vertex, twinOf } from './geometry/surface.js';
import type { Material } from './palette.js';

/** How far a blendshape at full weight moves a vertex. */
export type Shape = (vertex: Vertex) => Vector3;
export type Shapes = Readonly<Record<string, Shape>>;

/** One mesh of the finished file. */
export interface Part {
  readonly name: string;
  readonly material: Material;
  readonly surface: Surface;
  readonly shapes?: Shapes;
}

/** One shape that does all of `shapes` at once. */
export function together(...shapes: Shape[]): Shape {
  return (vertex) => shapes.reduce((sum, shape) => sum.add(shape(vertex)), vector());
}

/** Turns each shape, modelled on the left, into `nameLeft` and its mirror image `nameRight`. */
export function leftAndRight(shapes: Shapes): Shapes {
  const pairs = Object.entries(shapes).flatMap(([name, left]): [string, Shape][] => [
    [`${name}Left`, left],
    [`${name}Right`, (vertex) => reflected(left(twinOf(vertex)))],
  ]);
  return Object.fromEntries(pairs);
}

// Surfaces are lists of faces that share vertex objects. Indices are only made when they are written.
import { Color, type Vector3 } from 'three';
import { reflected, vector } from './maths.js';

/** How much each joint, by name, carries a vertex. */
export type Binding = Readonly<Record<string, number>>;

export interface Vertex {
  readonly position: Vector3;
  readonly colour: Color;
  readonly binding: Binding;
  /** The point of the skin whose motion this vertex copies, if that is not its own position. */
  readonly anchor?: Vector3;
  /** Near an eye: the angle round it from the outer corner, and how far the lid's edge drags it, 0 to 1. */
  readonly lid?: { readonly angle: number; readonly grip: number };
}

/** Corners, anticlockwise from outside. */
export type Face = readonly Vertex[];
export type Surface = readonly Face[];
export type Row = readonly Vertex[];

const MIDLINE_TOLERANCE = 1e-6;

/** Quads between rows of equal length. Seen from outside, rows that run rightwards are stacked upwards. */
export function sheet(rows: readonly Row[]): Face[] {
  return rows.slice(1).flatMap((above, index) => {
    const below = rows[index];
    return above.slice(1).map((_, at) => [...new Set([below[at], below[at + 1], above[at + 1], above[at]])]);
  });
}

/** A sheet whose rows are closed rings, each anticlockwise as seen from the rings after it. */
export const tube = (rings: readonly Row[]): Face[] => sheet(rings.map((ring) => [...ring, ring[0]]));

/** The same surface, seen from its other side. */
export const flipped = (surface: Surface): Face[] => surface.map((face) => [...face].reverse());

/** Each vertex once, in order of first use. */
export const verticesOf = (surface: Surface): Vertex[] => [...new Set(surface.flat())];

/** A mix of the positions, colours and bindings of `vertices`. */
export function average(vertices: readonly Vertex[], shares = vertices.map(() => 1)): Vertex {
  const total = shares.reduce((sum, share) => sum + share);
  const [position, colour] = [vector(), new Color(0, 0, 0)];
  const binding: Record<string, number> = {};
  vertices.forEach((vertex, index) => {
    const share = shares[index] / total;
    position.addScaledVector(vertex.position, share);
    colour.add(vertex.colour.clone().multiplyScalar(share));
    for (const [joint, held] of Object.entries(vertex.binding)) {
      binding[joint] = (binding[joint] ?? 0) + held * share;
    }
  });
  return { position, colour, binding };
}

/** The same faces, on the vertices that `change` makes of theirs. */
export function changed(surface: Surface, change: (vertex: Vertex) => Vertex): Face[] {
  const copies = new Map(verticesOf(surface).map((each) => [each, change(each)]));
  return surface.map((face) => face.map((vertex) => copies.get(vertex) ?? vertex));
}

/** The same surface, with each vertex in the colour that `paint` gives it. */
export const recoloured = (surface: Surface, paint: (vertex: Vertex) => Color): Face[] =>
  changed(surface, (vertex) => ({ ...vertex, colour: paint(vertex) }));

const otherSideOf = (joint: string): string =>
  joint.replace(/^(left|right)/, (side) => (side === 'left' ? 'right' : 'left'));

/** A vertex's twin on the right, bound to the right's joints. */
export function twinOf(vertex: Vertex): Vertex {
  const shares = Object.entries(vertex.binding);
  return {
    ...vertex,
    position: reflected(vertex.position),
    anchor: vertex.anchor && reflected(vertex.anchor),
    binding: Object.fromEntries(shares.map(([joint, share]) => [otherSideOf(joint), share])),
  };
}

/** A left half together with its mirror image, welded along the midline. */
export function bothSides(left: Surface): Face[] {
  const isShared = (vertex: Vertex): boolean => Math.abs(vertex.position.x) < MIDLINE_TOLERANCE;
  const twins = new Map(verticesOf(left).map((each) => [each, isShared(each) ? each : twinOf(each)]));
  return [...left, ...flipped(left).map((face) => face.map((vertex) => twins.get(vertex) ?? vertex))];
}

/** Smooth normals, weighted as in Max (1999), so that uneven faces on a round form do not show. */
export function normalsOf(positions: readonly Vector3[], faces: readonly number[][]): Vector3[] {
  const normals = positions.map(() => vector());
  const [forward, backward] = [vector(), vector()];
  for (const face of faces) {
    face.forEach((index, corner) => {
      forward.subVectors(positions[face[(corner + 1) % face.length]], positions[index]);
      backward.subVectors(positions[face[(corner + face.length - 1) % face.length]], positions[index]);
      const size = forward.lengthSq() * backward.lengthSq();
      if (size > 0) normals[index].addScaledVector(forward.cross(backward), 1 / size);
    });
  }
  return normals.map((normal) => (normal.lengthSq() > 0 ? normal.normalize() : vector(0, 0, 1)));
}

// Strips that lie on a garment and move with it: collars, ribbing, seams and laces.
import { type Color, Ray, Triangle, type Vector3 } from 'three';
import { type Triple, along, steps, vector } from './maths.js';
import { type Face, type Surface, type Vertex, average, sheet } from './surface.js';

export interface Trim {
  /** Paths near the garment. Seen from outside, with the paths running upwards, the first is on the left. */
  readonly edges: readonly [readonly Triple[], readonly Triple[]];
  /** Its cross-section: the way from the first edge to the second, the lift off the garment, the colour. */
  readonly profile: readonly (readonly [number, number, Color])[];
  readonly segments: number;
}

/** The point of `surface` that lies in `direction` from `hub`. */
function landing(surface: Surface, hub: Vector3, direction: Vector3): Vertex {
  const [ray, point] = [new Ray(hub, direction), vector()];
  for (const [first, ...others] of surface) {
    for (let corner = 1; corner < others.length; corner++) {
      const corners = [first, others[corner - 1], others[corner]];
      const [a, b, c] = corners.map(({ position }) => position);
      if (!ray.intersectTriangle(a, b, c, false, point)) continue;
      return average(corners, Triangle.getBarycoord(point, a, b, c, vector())?.toArray());
    }
  }
  throw new Error(`a trim misses its garment, towards ${direction.toArray().join(', ')}`);
}

/** Lays `trim` on `garment`, as seen from `hub`, which is a point inside it. */
export function laidOn(garment: Surface, hub: Vector3, { edges, profile, segments }: Trim): Face[] {
  const rows = steps(segments).map((way) =>
    profile.map(([share, lift, colour]): Vertex => {
      const direction = along(edges[0], way).lerp(along(edges[1], way), share).sub(hub).normalize();
      const { position, binding } = landing(garment, hub, direction);
      return { position: position.addScaledVector(direction, lift), colour, binding };
    }),
  );
  return sheet(rows);
}

/** A raised line through `path`, whose edges are `aside` from it. */
export function cord(path: readonly Triple[], aside: Triple, lift: number, colour: Color): Trim {
  const edge = (sign: number): Triple[] =>
    path.map((point) => vector(...point).addScaledVector(vector(...aside), sign).toArray());
  const profile = [[0, 0, colour], [0.15, lift, colour], [0.85, lift, colour], [1, 0, colour]] as const;
  return { edges: [edge(-1), edge(1)], profile, segments: 4 * path.length };
}

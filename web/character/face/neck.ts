// The neck, which runs from inside the collar to inside the head.
import { angles, bell, ramp, spline, steps, vector } from '../geometry/maths.js';
import { type Face, type Vertex, tube } from '../geometry/surface.js';
import { COLOURS, painted } from '../palette.js';
import type { Shapes } from '../part.js';

const NECK = {
  y: [1415, 1450, 1485, 1520, 1555, 1590],
  radius: [58, 44, 39, 42, 50, 56],
  z: [-12, -12, -8, -6, -8, -8],
} as const;

/** The neck's skin, with the chin's shadow painted on. */
export function neck(): Face[] {
  const rings = steps(10).map((way) =>
    angles(32).map((angle): Vertex => {
      const [y, radius] = [spline(NECK.y, way), spline(NECK.radius, way)];
      const [head, upperChest] = [ramp(y, 1480, 1540), ramp(y, 1480, 1435)];
      return {
        position: vector(radius * Math.sin(angle), y, spline(NECK.z, way) + radius * Math.cos(angle)),
        colour: painted(COLOURS.skin, [COLOURS.shade, 0.8 * ramp(y + 22 * Math.cos(angle), 1470, 1520)]),
        binding: { head, upperChest, neck: 1 - head - upperChest },
      };
    }),
  );
  return tube(rings);
}

/** Tightening widens the neck and raises a cord on each side of the throat. */
export const NECK_SHAPES: Shapes = {
  neckTighten({ position: { x, y, z } }) {
    const cord = bell((Math.abs(x) - 23) / 14) * ramp(z, -10, 10);
    return vector(0.13 * x + 4 * Math.sign(x) * cord, 0, 9 * cord).multiplyScalar(bell((y - 1485) / 65));
  },
};

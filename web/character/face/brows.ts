// The left eyebrow.
import type { Vector3 } from 'three';
import { spline, vector } from '../geometry/maths.js';
import { sweep } from '../geometry/strand.js';
import type { Face } from '../geometry/surface.js';
import { COLOURS } from '../palette.js';
import { ON_HEAD, type Skull } from './skull.js';

/** From the nose outwards. The first two sections are close, to round the inner end. */
const BROW = {
  x: [20, 22.5, 32, 44, 55, 65, 73],
  y: [1649.5, 1650.3, 1653.4, 1655, 1654, 1650.5, 1645],
  halfWidth: [0.2, 3.4, 4.1, 4, 3.4, 2.4, 0.3],
} as const;

/** A raised stroke that lies on the skin and moves with it. */
export function brow(skull: Skull): Face[] {
  const centreAt = (way: number): Vector3 => skull.front(spline(BROW.x, way), spline(BROW.y, way));
  return sweep({
    segments: 24,
    sides: 8,
    section(way) {
      const [centre, halfWidth] = [centreAt(way), spline(BROW.halfWidth, way)];
      return {
        centre: centre.setZ(centre.z + 0.7),
        facing: vector(0, 0, 1),
        halfWidth,
        halfDepth: halfWidth / 2,
      };
    },
    vertex: (position) => ({
      position,
      anchor: skull.front(position.x, position.y),
      colour: COLOURS.brow,
      binding: ON_HEAD,
    }),
  });
}

// The left eyebrow.
import type { Vector3 } from 'three';
import { spline, vector } from '../geometry/maths.js';
import { sweep } from '../geometry/strand.js';
import type { Face } from '../geometry/surface.js';
import { COLOURS } from '../palette.js';
import { ON_HEAD } from './skin.js';
import type { Skull } from './skull.js';

/** From the nose outwards. The first two sections are close, to round the inner end. */
const BROW = {
  x: [17, 20, 30, 42, 53, 63, 71],
  y: [1657.5, 1658.3, 1661, 1663, 1663, 1660, 1654.5],
  halfWidth: [0.2, 3.7, 4.3, 4.1, 3.5, 2.4, 0.2],
} as const;

/** A raised stroke that lies on the skin and moves with it. */
export function brow(skull: Skull): Face[] {
  const centreAt = (way: number): Vector3 => skull.front(spline(BROW.x, way), spline(BROW.y, way));
  return sweep({
    segments: 24,
    sides: 8,
    section(way) {
      const [centre, halfWidth] = [centreAt(way), spline(BROW.halfWidth, way)];
      return { centre: centre.setZ(centre.z + 0.7), facing: vector(0, 0, 1), halfWidth, halfDepth: halfWidth / 2 };
    },
    vertex: (position) => ({
      position,
      anchor: skull.front(position.x, position.y),
      colour: COLOURS.brow,
      binding: ON_HEAD,
    }),
  });
}

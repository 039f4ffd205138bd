// The tongue and its shapes.
import type { Vector3 } from 'three';
import { bell, lerp, ramp, vector } from '../geometry/maths.js';
import { sweep } from '../geometry/strand.js';
import type { Face } from '../geometry/surface.js';
import { COLOURS, painted } from '../palette.js';
import { type Shape, type Shapes, leftAndRight } from '../part.js';
import { ON_HEAD } from './skin.js';
import { MOUTH_HEIGHT } from './skull.js';

const TONGUE = { root: 48, tip: 95, height: MOUTH_HEIGHT - 3.5, halfWidth: 16, halfDepth: 5 } as const;

/** The tongue lying in the mouth. */
export function tongue(): Face[] {
  return sweep({
    segments: 16,
    sides: 16,
    section(way) {
      // Sections crowd towards the tip, where it rounds off.
      const along = Math.sin((way * Math.PI) / 2);
      const girth = Math.sqrt(1.0001 - along ** 5);
      return {
        centre: vector(0, TONGUE.height, lerp(TONGUE.root, TONGUE.tip, along)),
        facing: vector(0, 1, 0),
        halfWidth: TONGUE.halfWidth * girth,
        halfDepth: TONGUE.halfDepth * girth,
      };
    },
    vertex(position, way, crest) {
      const groove = bell(position.x / 6) * ramp(crest, 0, 1) * ramp(way, 0.8, 0.5);
      const colour = painted(COLOURS.tongue, [COLOURS.lipLine, 0.4 * groove], [COLOURS.throat, ramp(way, 0.45, 0)]);
      return { position: position.setY(position.y - groove), colour, binding: ON_HEAD };
    },
  });
}

function bending(shift: (along: number, x: number) => Vector3): Shape {
  return ({ position }) => shift((position.z - TONGUE.root) / (TONGUE.tip - TONGUE.root), position.x);
}

/** What the tongue does by itself. */
export const TONGUE_SHAPES: Shapes = {
  tongueOut: bending((along) => vector(0, 5 * ramp(along, 0, 0.5) - 12 * ramp(along, 0.6, 1.2), 36 * ramp(along, -0.6, 0.8))),
  tongueUp: bending((along) => vector(0, 12 * ramp(along, 0.45, 1.1), 3 * along)),
  tongueWide: bending((along, x) => vector(0.6 * x * ramp(along, 0, 0.7), 0, 2 * along)),
  ...leftAndRight({ tongue: bending((along) => vector(14 * ramp(along, 0.1, 1), 0, 0)) }),
};

// The tongue and its shapes.
import type { Vector3 } from 'three';
import { bell, lerp, ramp, vector } from '../geometry/maths.js';
import { sweep } from '../geometry/strand.js';
import type { Face } from '../geometry/surface.js';
import { COLOURS, painted } from '../palette.js';
import { type Shape, type Shapes, leftAndRight } from '../part.js';
import { MOUTH_HEIGHT, ON_HEAD } from './skull.js';

const TONGUE = { root: 48, tip: 94, height: MOUTH_HEIGHT - 7, halfWidth: 17.5, halfDepth: 5.5 } as const;

/** The tongue lying in the mouth. */
export function tongue(): Face[] {
  return sweep({
    segments: 12,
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
      const colour = painted(
        COLOURS.tongue,
        [COLOURS.lipLine, 0.4 * groove],
        [COLOURS.throat, ramp(way, 0.6, 0.05)],
      );
      return { position: position.setY(position.y - groove), colour, binding: ON_HEAD };
    },
  });
}

function bending(shift: (along: number, x: number) => Vector3): Shape {
  return ({ position }) => shift((position.z - TONGUE.root) / (TONGUE.tip - TONGUE.root), position.x);
}

/** What the tongue does by itself. It also hides behind pursed lips, as the teeth do. */
export const TONGUE_SHAPES: Shapes = {
  tongueOut: bending((along) =>
    vector(0, 9 * ramp(along, 0, 0.5) - 9 * ramp(along, 0.6, 1.2), 40 * ramp(along, -0.6, 0.8)),
  ),
  mouthPucker: () => vector(0, -6, 0),
  tongueUp: bending((along) => vector(0, 12 * ramp(along, 0.5, 1.1), 5 * along)),
  tongueWide: bending((along, x) => vector(0.6 * x * ramp(along, 0, 0.7), 0, 2 * along)),
  ...leftAndRight({ tongue: bending((along) => vector(14 * ramp(along, 0.1, 1), 0, 0)) }),
};

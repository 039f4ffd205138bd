// How the jaw moves, for everything that is attached to it.
import type { Vector3 } from 'three';
import { vector } from '../geometry/maths.js';
import { type Shapes, leftAndRight } from '../part.js';

/** A jaw that only turned would swing the chin into the neck, so it drops as well. */
const OPENING = { radians: 0.15, slide: vector(0, -17, 2) } as const;
const THRUST = vector(0, -3.5, 13);
const SWAY = vector(13, 0, 0);

/** How far `point` moves when the jaw opens wide about `hinge`. */
export function jawSwing(hinge: Vector3, point: Vector3): Vector3 {
  const arm = point.clone().sub(hinge);
  return arm
    .clone()
    .applyAxisAngle(vector(1, 0, 0), OPENING.radians)
    .sub(arm)
    .add(OPENING.slide);
}

/** The jaw's four shapes, for a surface that it carries by `share`, 0 to 1, at each point. */
export function jawShapes(hinge: Vector3, share: (point: Vector3) => number): Shapes {
  return {
    jawOpen: ({ position, anchor = position }) => jawSwing(hinge, anchor).multiplyScalar(share(anchor)),
    jawForward: ({ position, anchor = position }) => THRUST.clone().multiplyScalar(share(anchor)),
    ...leftAndRight({ jaw: ({ position, anchor = position }) => SWAY.clone().multiplyScalar(share(anchor)) }),
  };
}

// Blendshapes of the lids, brows and nose. Those with two sides are modelled on the left.
import type { Vector3 } from 'three';
import { bell, lerp, ramp, vector } from '../geometry/maths.js';
import type { Vertex } from '../geometry/surface.js';
import { type Shape, type Shapes, leftAndRight, together } from '../part.js';
import { lidHeight } from './eyelids.js';
import { NOSE_HEIGHT, type Skull } from './skull.js';

/** Shut lids meet at this share of the lower lid's depth, and then overlap by a little. */
const MEETING = 0.55;
const OVERLAP_MILLIMETRES = 0.9;

const BROW_HEIGHT = 1652;

/** Glides the left lids over the eyeball. `rise` is 1 mid-way along the upper lid and -1 along the lower. */
function lidShape(skull: Skull, lift: (rise: number, angle: number) => number, sideways = 0): Shape {
  return ({ anchor, lid }) => {
    if (!lid || !anchor || anchor.x < 0) return vector();
    const rise = Math.sin(lid.angle);
    return skull.glide(anchor, sideways * lid.grip * rise ** 2, lift(rise, lid.angle) * lid.grip);
  };
}

function shutting(rise: number, angle: number): number {
  const meeting = MEETING * lidHeight(-Math.acos(Math.cos(angle)));
  return meeting - lidHeight(angle) - OVERLAP_MILLIMETRES * Math.max(0, rise);
}

/** A lift that is given for the middle of each lid, and fades to the corners. */
const lifting =
  (upper: number, lower: number) =>
  (rise: number): number =>
    rise ** 2 * (rise > 0 ? upper : lower);

/** The face's shapes fade out near the lids, which must stay on the eyeball. */
const freedom = (lid: Vertex['lid']): number => Math.max(0, 1 - (lid?.grip ?? 0));

function skinShape(shift: (point: Vector3) => Vector3): Shape {
  return ({ position, anchor = position, lid }) =>
    anchor.z > 0 ? shift(anchor).multiplyScalar(freedom(lid) * ramp(anchor.z, 20, 60)) : vector();
}

/** Glides the forehead. `pull` gives the shift along the line of the brows. */
function browShape(skull: Skull, pull: (x: number) => readonly [number, number]): Shape {
  return ({ position, anchor = position, lid }) => {
    const band =
      ramp(anchor.y, BROW_HEIGHT - 36, BROW_HEIGHT - 9) * ramp(anchor.y, BROW_HEIGHT + 60, BROW_HEIGHT + 6);
    const share = band * freedom(lid) * ramp(anchor.z, 38, 66);
    const [x, y] = pull(anchor.x);
    return skull.glide(anchor, x * share, y * share);
  };
}

const cheekLift = skinShape(({ x, y }) =>
  vector(1, 5.5, 2.5).multiplyScalar(bell((x - 54) / 52, (y - 1580) / 52)),
);
const noseLift = skinShape(({ x, y }) => {
  const wing = bell((x - 15) / 30, (y - NOSE_HEIGHT) / 38) * ramp(x, -6, 14);
  return vector(1.5, 8.5, 1.5).multiplyScalar(wing);
});

function nostrils(flare: number): Shape {
  return skinShape(({ x, y }) => {
    const wing = bell((Math.abs(x) - 14) / 16, (y - NOSE_HEIGHT + 4) / 16) * ramp(Math.abs(x), 0, 12);
    return vector(Math.sign(x), 0.3, 0.15).multiplyScalar(flare * wing);
  });
}

/** Every shape from the nose upwards. */
export function upperShapes(skull: Skull): Shapes {
  return {
    ...leftAndRight({
      eyeBlink: lidShape(skull, shutting),
      eyeSquint: together(
        lidShape(skull, lifting(-1, 5.5)),
        browShape(skull, (x) => [0, -3.5 * ramp(x, -10, 14)]),
      ),
      eyeWide: lidShape(skull, lifting(5.8, -1.5)),
      // The eyeballs turn by their joints. These shapes only nudge the lids, and never apart,
      // or a blink would not close.
      eyeLookUp: lidShape(skull, lifting(0, 2.5)),
      eyeLookDown: lidShape(skull, lifting(-5.5, 0)),
      eyeLookIn: lidShape(skull, lifting(0, 0), -0.8),
      eyeLookOut: lidShape(skull, lifting(0, 0), 0.8),
      browDown: together(
        browShape(skull, (x) => [
          -5 * ramp(x, 0, 18) * ramp(x, 90, 30),
          -lerp(15, 1, ramp(x, 10, 78)) * ramp(x, -14, 14),
        ]),
        lidShape(skull, (rise, angle) => -lifting(2.2, 0)(rise) * (1 - Math.cos(angle))),
      ),
      browOuterUp: browShape(skull, (x) => [0, 15 * ramp(x, 0, 62) * ramp(x, -10, 10)]),
      cheekSquint: together(cheekLift, lidShape(skull, lifting(1.8, 4.2))),
      noseSneer: together(
        noseLift,
        browShape(skull, (x) => [0, -3 * bell((x - 16) / 34)]),
      ),
    }),
    browInnerUp: browShape(skull, (x) => [0, 17 * ramp(Math.abs(x), 68, 10)]),
    nostrilDilate: nostrils(5),
    nostrilCompress: nostrils(-4),
  };
}

// The form of the head, as one implicit solid with its eyes and mouth shut.
import type { Vector3 } from 'three';
import { type Triple, bell, crossing, lerp, ramp, smoothMinimum, vector } from '../geometry/maths.js';
import type { Binding } from '../geometry/surface.js';

/** The binding of everything that the head carries. */
export const ON_HEAD: Binding = { head: 1 };

/** The head is an egg, widest at its `equator`, whose narrow end leans forward to make the chin. */
export const EGG = {
  chin: 1487,
  equator: 1622,
  crown: 1762,
  halfWidth: 105,
  halfDepth: 105,
  lean: 52,
} as const;

/** Large, so that the lids cross only a shallow arc of it. */
export const EYEBALL_RADIUS = 31;

/** A morph moves a lid in a straight line, so it must stand off the eyeball by more than that line sags. */
const LID_THICKNESS = 3.1;

/** The heights of the tip of the nose, and of the middle of the seam between the lips. */
export const NOSE_HEIGHT = 1573;
export const MOUTH_HEIGHT = 1536.5;

/** No skin is this far from the core. */
const REACH = 150;

/** Swellings and hollows on the left half of the face, and their mirror images. */
const RELIEF: readonly { x: number; y: number; width: number; height: number; depth: number }[] = [
  { x: 42, y: 1613, width: 52, height: 50, depth: -10 }, // eye socket
  { x: 52, y: 1566, width: 56, height: 50, depth: 6 }, // cheek
  { x: 0, y: MOUTH_HEIGHT + 8, width: 50, height: 42, depth: 2.6 }, // muzzle
  { x: 0, y: 1503, width: 36, height: 22, depth: 1.6 }, // chin
];

const NOSE: readonly { centre: Triple; radii: Triple; blend: number }[] = [
  { centre: [0, NOSE_HEIGHT + 9, 99], radii: [9, 20, 11], blend: 18 }, // bridge
  { centre: [0, NOSE_HEIGHT, 111], radii: [11, 9.5, 12], blend: 13 }, // tip
  { centre: [10, NOSE_HEIGHT - 2.5, 107], radii: [7, 6, 8], blend: 7 }, // wing
];

/** The depth of the egg's core at height `y`. */
export function coreDepth(y: number): number {
  return EGG.lean * Math.max(0, (EGG.equator - y) / (EGG.equator - EGG.chin)) ** 2.5;
}

/** Roughly the distance outside the bare egg, with no features. */
export function eggDistance(x: number, y: number, z: number): number {
  const height =
    Math.abs(y - EGG.equator) / (y > EGG.equator ? EGG.crown - EGG.equator : EGG.equator - EGG.chin);
  const depth = (z - coreDepth(y)) / EGG.halfDepth;
  const flatness = lerp(2, 2.3, ramp(depth, -0.3, 0.3));
  const girth = (Math.abs(x / EGG.halfWidth) ** flatness + Math.abs(depth) ** flatness) ** (1 / flatness);
  const fullness = y > EGG.equator ? 2.3 : 2.08;
  return ((girth ** fullness + height ** fullness) ** (1 / fullness) - 1) * EGG.halfDepth;
}

function reliefAt(x: number, y: number): number {
  let sum = 0;
  for (const patch of RELIEF) {
    const up = (y - patch.y) / patch.height;
    sum += patch.depth * (bell((x - patch.x) / patch.width, up) + bell((x + patch.x) / patch.width, up));
  }
  return sum;
}

function ellipsoidDistance(x: number, y: number, z: number, centre: Triple, radii: Triple): number {
  const scaled =
    ((x - centre[0]) / radii[0]) ** 2 + ((y - centre[1]) / radii[1]) ** 2 + ((z - centre[2]) / radii[2]) ** 2;
  return (Math.sqrt(scaled) - 1) * Math.min(radii[0], radii[1], radii[2]);
}

/** Finds points on the skin. */
export class Skull {
  /** `eye` is the centre of the left eyeball. */
  constructor(readonly eye: Vector3) {}

  /** The skin straight in front of a point. */
  front(x: number, y: number): Vector3 {
    return vector(
      x,
      y,
      crossing((z) => this.distance(x, y, z), coreDepth(y), REACH),
    );
  }

  /** The skin at height `y`, at `azimuth` radians from the front towards the left. */
  around(azimuth: number, y: number): Vector3 {
    const [x, z, core] = [Math.sin(azimuth), Math.cos(azimuth), coreDepth(y)];
    const radius = crossing((out) => this.distance(x * out, y, core + z * out), 0, REACH);
    return vector(x * radius, y, core + z * radius);
  }

  /** The shift of a point of the face that glides over the skull by `x` and `y`. */
  glide(from: Vector3, x: number, y: number): Vector3 {
    if (x === 0 && y === 0) return vector();
    return this.front(from.x + x, from.y + y).sub(this.front(from.x, from.y));
  }

  private distance(signedX: number, y: number, z: number): number {
    const x = Math.abs(signedX);
    let distance = eggDistance(x, y, z - reliefAt(x, y) * ramp(z, 10, 70));
    for (const { centre, radii, blend } of NOSE) {
      distance = smoothMinimum(distance, ellipsoidDistance(x, y, z, centre, radii), blend);
    }
    const fromEye = Math.sqrt((x - this.eye.x) ** 2 + (y - this.eye.y) ** 2 + (z - this.eye.z) ** 2);
    return smoothMinimum(distance, fromEye - EYEBALL_RADIUS - LID_THICKNESS, 14);
  }
}

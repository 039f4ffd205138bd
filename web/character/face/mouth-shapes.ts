// Blendshapes of the lips, cheeks and chin. Those with two sides are modelled on the left.
// Each is a shift in millimetres (leftwards, up, forwards), faded by where on the face a point is.
import type { Vector3 } from 'three';
import { bell, lerp, ramp, vector } from '../geometry/maths.js';
import { type Shape, type Shapes, leftAndRight, together } from '../part.js';
import { jawShapes, jawSwing } from './jaw.js';
import { MOUTH_HALF_WIDTH, seamHeight } from './lips.js';
import { MOUTH_HEIGHT, NOSE_HEIGHT, coreDepth, eggDistance } from './skull.js';

/** A limit for where the skin turns away from the front. There, following its curve needs unbounded depth. */
const LEAST_FACING = 0.7;

/** The corners of the mouth drop by this share of the jaw's drop. */
const CORNER_SHARE = 0.45;

/** A point of the skin, in coordinates about the mouth. */
interface Place {
  readonly point: Vector3;
  /** 1 at the left corner and -1 at the right, levelling off beyond them. */
  readonly across: number;
  /** Millimetres above the seam. */
  readonly above: number;
  /** 1 on the middle of the upper lip, -1 on the lower, and 0 at the corners. It jumps only at the seam. */
  readonly parting: number;
  readonly upper: number;
  readonly lower: number;
  /** A share for the left side, which adds up to 1 with its mirror image. */
  readonly left: number;
  /** 1 at the seam, fading to 0 at `reach` millimetres from it. */
  near(reach: number): number;
}

/** In elliptic coordinates with a focus at each corner, the lips part in an oval and nothing else tears. */
function placeOf(point: Vector3): Place {
  const { x } = point;
  const above = point.y - seamHeight(x);
  const major = (Math.hypot(x - MOUTH_HALF_WIDTH, above) + Math.hypot(x + MOUTH_HALF_WIDTH, above)) / 2;
  const parting = Math.sign(above) * Math.sqrt(Math.max(0, 1 - (x / major) ** 2));
  const beyond = Math.max(0, Math.abs(x) - MOUTH_HALF_WIDTH);
  const belowNose = 1 - 0.9 * ramp(above, 10, NOSE_HEIGHT - MOUTH_HEIGHT - 4) * ramp(Math.abs(x), 40, 14);
  const across = x / MOUTH_HALF_WIDTH;
  return {
    point,
    above,
    parting,
    across: across / (1 + (across / 1.35) ** 6) ** (1 / 6),
    upper: Math.max(0, parting),
    lower: Math.max(0, -parting),
    left: ramp(x, -20, 20),
    near: (reach) => bell(beyond / reach, above / reach) * belowNose * ramp(point.z, 30, 70),
  };
}

function jawShare(point: Vector3): number {
  const { parting, above } = placeOf(point);
  const share = CORNER_SHARE - parting / 2 + (0.5 - CORNER_SHARE) * parting ** 2;
  return share * ramp(above, 52, 0) * ramp(point.z, -35, 45);
}

/** A shape from a shift, to which is added the depth that keeps the skin on the curve of the head. */
function lipShape(shift: (place: Place) => Vector3): Shape {
  return ({ position, anchor = position }) => {
    const moved = shift(placeOf(anchor));
    if (moved.x === 0 && moved.y === 0) return moved;
    const { x, y, z } = anchor;
    const before = eggDistance(x, y, z);
    const facing = Math.max(LEAST_FACING, eggDistance(x, y, z + 1) - before);
    return moved.setZ(moved.z - (eggDistance(x + moved.x, y + moved.y, z) - before) / facing);
  };
}

/** Pulls the left corner outwards and upwards, bending the lips after it. */
function pullCorner({ across, left, near }: Place, outward: number, upward: number, reach: number): Vector3 {
  return vector(outward * across, upward * Math.abs(across) ** 2.4, 0).multiplyScalar(left * near(reach));
}

function smile(place: Place): Vector3 {
  const { point, left, near, above } = place;
  const apple = bell((point.x - 60) / 50, above / 44 - 0.1) * ramp(point.z, 20, 70);
  const thinned = vector(0, -1.2 - 0.06 * above, -0.8).multiplyScalar(left * near(26));
  return pullCorner(place, 9.5, 9.5, 52)
    .add(thinned)
    .addScaledVector(vector(2.5, 1.5, 2.8), apple);
}

function dimple(place: Place): Vector3 {
  const pit = bell((place.point.x - MOUTH_HALF_WIDTH - 7) / 13, place.above / 17) * place.near(40);
  return pullCorner(place, 6.5, 2, 28).add(vector(0, 0, -3.5 * pit));
}

/** Draws the corners in by a share of the mouth's width, and pushes the lips forward. */
function purse({ across, near }: Place, narrowing: number, forward: number): Vector3 {
  return vector(
    -narrowing * MOUTH_HALF_WIDTH * across * near(52),
    -10 * narrowing * across ** 2 * near(30),
    forward * near(30),
  );
}

/** Turns one lip in over the teeth, so that its red disappears. `lip` is its share of the place. */
function roll({ above, near }: Place, lip: number, closing: number): Vector3 {
  const tuck = -9 * Math.tanh(above / 11) * near(36) + closing * near(20);
  return vector(0, tuck, -3.6 * near(20)).multiplyScalar(lip * (0.6 + 0.4 * lip));
}

/** Swells or hollows the left cheek by `height`, over a patch of `radius`. */
function cheek(height: number, radius: number): Shape {
  const centre = vector(62, MOUTH_HEIGHT + 10, 72);
  return ({ position, anchor = position }) => {
    const outward = vector(anchor.x, -12, anchor.z - coreDepth(anchor.y)).normalize();
    const clearOfLips = 1 - 0.85 * placeOf(anchor).near(30);
    return outward.multiplyScalar(height * bell(anchor.distanceTo(centre) / radius) ** (2 / 3) * clearOfLips);
  };
}

const SIDED: Shapes = leftAndRight({
  mouth: lipShape(({ near }) => vector(15 * near(48), 0, 0)),
  mouthSmile: lipShape(smile),
  mouthFrown: lipShape((place) => pullCorner(place, 1.5, -15.5, 46)),
  mouthDimple: lipShape(dimple),
  mouthStretch: lipShape((place) => pullCorner(place, 10, -4.5, 42)),
  mouthPress: lipShape((place) => {
    const flattened = vector(0, -0.5 * place.above, -1.6).multiplyScalar(place.left * place.near(24));
    return pullCorner(place, 2.5, -1.5, 26).add(flattened);
  }),
  mouthUpperUp: lipShape(({ upper, left, near }) =>
    vector(0, 9, 1).multiplyScalar(upper * (1.4 - 0.4 * upper) * left * near(36)),
  ),
  mouthLowerDown: lipShape(({ lower, left, near }) =>
    vector(0, -14, 0.5).multiplyScalar(lower * (1.5 - lower / 2) * left * near(42)),
  ),
  cheekPuff: together(
    cheek(15, 56),
    lipShape((place) => purse(place, 0.2, 3).multiplyScalar(place.left)),
  ),
  cheekSuck: cheek(-8.5, 40),
  tongueBulge: cheek(13, 26),
});

/** Every shape from the nose downwards, for the skin and the lining of the mouth. */
export function mouthShapes(hinge: Vector3): Shapes {
  const jaw = jawShapes(hinge, jawShare);
  const rounding = lipShape((place) => purse(place, 0.17, 0).add(vector(0, 3 * place.near(26), 0)));
  return {
    ...SIDED,
    ...jaw,
    // A wide-open mouth narrows, and its upper lip arches.
    jawOpen: together(jaw.jawOpen, rounding),
    mouthClose: ({ position, anchor: point = position }) => {
      const { near, parting } = placeOf(point);
      const meeting = lerp(CORNER_SHARE, 0.7, parting ** 2);
      return jawSwing(hinge, point).multiplyScalar((meeting - jawShare(point)) * near(40));
    },
    mouthPucker: lipShape((place) =>
      purse(place, 0.5, 9).add(vector(0, 0.4 * place.above * place.near(24), 0)),
    ),
    mouthFunnel: lipShape((place) =>
      purse(place, 0.3, 7).add(vector(0, 5.5 * place.parting * place.near(30), 0)),
    ),
    mouthTighten: lipShape((place) =>
      purse(place, 0.18, -1).add(vector(0, -0.35 * place.above * place.near(24), 0)),
    ),
    mouthRollLower: lipShape((place) => roll(place, place.lower, 1.6)),
    mouthRollUpper: lipShape((place) => roll(place, place.upper, -0.6)),
    mouthShrugUpper: lipShape(({ across, near }) =>
      vector(0, 3, 3).multiplyScalar(bell(across / 1.5) * near(26)),
    ),
    mouthShrugLower: lipShape(({ point, across, lower, near }) => {
      const chin = bell(point.x / 36, (point.y - 1505) / 28) * ramp(point.z, 50, 85);
      return vector(0, 6, 1 + 5 * lower)
        .multiplyScalar(bell(across / 1.5) * near(32))
        .addScaledVector(vector(0, 4, 4), chin);
    }),
    cheekPuff: together(SIDED.cheekPuffLeft, SIDED.cheekPuffRight),
    tongueOut: lipShape(({ lower, near }) => vector(0, -4.5 * lower * near(30), 0)),
  };
}

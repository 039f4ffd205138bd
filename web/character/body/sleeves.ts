// The sleeves. The shoulder and the elbow each carry a whole limb's twist, which would pinch a blended
// sleeve to a point. So each half is rigid and begins in a ball, which its neighbour meets at any angle.
import type { Color, Vector3 } from 'three';
import { angles, spline, steps, vector } from '../geometry/maths.js';
import { type Face, type Row, bothSides, tube } from '../geometry/surface.js';
import { COLOURS } from '../palette.js';
import { type Rig, jointAt } from '../rig.js';

/** Of the ball at the top of the sleeve. */
export const SHOULDER_RADIUS = 37;
const ELBOW_RADIUS = 39;
const SIDES = 20;

/** The way along the bone, the radius there, and the colour if it is not the sweater's. */
type Ring = readonly [number, number, Color?];

const UPPER_RADII = [SHOULDER_RADIUS, 43, 45.5, 45, 43, 41, 39.5, ELBOW_RADIUS];
const UPPER = [0.05, 0.12, 0.2, 0.3, 0.45, 0.7, 0.92, 1].map((way): Ring => [way, spline(UPPER_RADII, way)]);

const LOWER: readonly Ring[] = [
  [0.04, 39.2],
  [0.3, 39.5],
  [0.55, 38],
  [0.7, 36],
  [0.76, 33.5],
  [0.78, 29.5, COLOURS.ribbing],
  [0.79, 30, COLOURS.ribbing],
  [0.875, 29.5, COLOURS.ribbing],
  [0.88, 27, COLOURS.ribbing],
  [0.88, 28, COLOURS.linen],
  [0.92, 28.5, COLOURS.linen],
  [0.93, 27, COLOURS.linen],
  [0.925, 18, COLOURS.linen],
];

/** Points round the left arm, at `turns` from its top towards its front. */
export function armRing(centre: Vector3, radius: number, turns: readonly number[]): Vector3[] {
  return turns.map((angle) => vector(0, Math.cos(angle), Math.sin(angle)).multiplyScalar(radius).add(centre));
}

function limb(rig: Rig, joint: string, child: string, ballRadius: number, rings: readonly Ring[]): Face[] {
  const [from, to] = [jointAt(rig, joint), jointAt(rig, child)];
  const row = ([way, radius, colour = COLOURS.sweater]: Ring): Row =>
    armRing(from.clone().lerp(to, way), radius, angles(SIDES)).map((position) => ({
      position,
      colour,
      binding: { [joint]: 1 },
    }));
  const ball = steps(5, 0.01, Math.PI / 2 - 0.12).map((polar): Ring => [
    (-ballRadius * Math.cos(polar)) / from.distanceTo(to),
    ballRadius * Math.sin(polar),
  ]);
  return tube([...ball, ...rings].map(row));
}

/** Both sleeves, with their cuffs. */
export function sleeves(rig: Rig): Face[] {
  return bothSides([
    ...limb(rig, 'leftUpperArm', 'leftLowerArm', SHOULDER_RADIUS, UPPER),
    ...limb(rig, 'leftLowerArm', 'leftHand', ELBOW_RADIUS, LOWER),
  ]);
}

// Laced canvas shoes, and the socks in them.
import type { Color } from 'three';
import { angles, boxy, lerp, radians, ramp, vector } from '../geometry/maths.js';
import { subdivided } from '../geometry/subdivide.js';
import { type Face, type Vertex, bothSides, changed, tube } from '../geometry/surface.js';
import { cord, laidOn } from '../geometry/trim.js';
import { COLOURS, MATERIALS } from '../palette.js';
import type { Part } from '../part.js';
import { type Rig, jointAt } from '../rig.js';

const { accent, linen } = COLOURS;

/** From the ground up: height, heel, toe, half-width, colour. */
const RINGS: readonly (readonly [number, number, number, number, Color])[] = [
  [0, -55, 145, 28, linen],
  [0, -72, 172, 47, linen],
  [4, -74, 175, 49, linen],
  [19, -74, 175, 49, linen],
  [21, -71, 171, 46, linen],
  [22, -70, 170, 45, accent],
  [46, -72, 162, 45, accent],
  [62, -68, 86, 40, accent],
  [84, -62, 34, 35, accent],
  [86, -58, 26, 31, accent],
  [84, -55, 20, 28, linen],
  [100, -52, 14, 28, linen],
  [150, -54, 16, 30, linen],
];

/** The heel's share of the width at the ball of the foot. */
const HEEL_WIDTH = 0.78;
const TOE_OUT = radians(7);

/** Where each lace crosses the instep, as height and z, seen from `HUB`. */
const LACES = [[76, 46], [69, 62], [63, 78], [58, 94]] as const;
const HUB = vector(0, 25, 40);

/** A shoe on the midline. */
function shoe(): Face[] {
  const rings = RINGS.map(([y, heel, toe, halfWidth, colour]) =>
    angles(12).map((angle): Vertex => {
      const z = (heel + toe + (toe - heel) * Math.cos(angle)) / 2;
      const [toes, shin] = [ramp(z, 80, 140), ramp(y, 84, 125)];
      const width = halfWidth * lerp(HEEL_WIDTH, 1, Math.max(ramp(z, -20, 80), ramp(y, 50, 90)));
      const binding = { leftFoot: 1 - toes - shin, leftToes: toes, leftLowerLeg: shin };
      return { position: vector(width * boxy(Math.sin(angle)), y, z), colour, binding };
    }),
  );
  const upper = subdivided([...tube(rings), [...rings[0]].reverse()], 1);
  const laces = LACES.map(([y, z]) => cord([[-17, y, z], [17, y, z]], [0, -1, 3], 2.5, linen));
  return [...upper, ...laces.flatMap((lace) => laidOn(upper, HUB, lace))];
}

/** Both shoes, with their toes turned a little out. */
export function shoes(rig: Rig): Part[] {
  const line = vector(jointAt(rig, 'leftFoot').x);
  const left = changed(shoe(), (vertex) => ({
    ...vertex,
    position: vertex.position.clone().applyAxisAngle(vector(0, 1, 0), TOE_OUT).add(line),
  }));
  return [{ name: 'shoes', material: MATERIALS.cloth, surface: bothSides(left) }];
}

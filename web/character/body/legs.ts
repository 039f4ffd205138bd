// Trousers and shoes.
import type { Color } from 'three';
import { angles, boxy, ramp, vector } from '../geometry/maths.js';
import { subdivided } from '../geometry/subdivide.js';
import { type Binding, type Face, type Vertex, bothSides, tube } from '../geometry/surface.js';
import { COLOURS, MATERIALS } from '../palette.js';
import type { Part } from '../part.js';
import { type Rig, jointAt } from '../rig.js';

/** The left leg from the ankle up: height, offset from the leg's line in x and z, half-width, half-depth. */
const LEG = [
  [92, 0, -16, 30, 32],
  [84, 0, -12, 54, 66],
  [112, 0, -13, 53, 63],
  [200, 0, -13, 53, 58],
  [370, 0, -8, 60, 64],
  [470, 0, 3, 59, 63],
  [530, 0, 5, 62, 66],
  [720, -4, 4, 78, 88],
  [850, -10, -4, 94, 102],
  [925, -22, -4, 102, 104],
  [985, -34, -2, 100, 94],
  [1030, -44, 0, 80, 74],
] as const;

/** The shoe from the ground up: height, heel, toe, half-width, colour. */
const SHOE: readonly (readonly [number, number, number, number, Color])[] = [
  [0, -60, 150, 30, COLOURS.linen],
  [0, -80, 180, 54, COLOURS.linen],
  [4, -82, 183, 56, COLOURS.linen],
  [22, -82, 183, 56, COLOURS.linen],
  [24, -79, 178, 53, COLOURS.linen],
  [25, -78, 177, 52, COLOURS.accent],
  [52, -78, 172, 51, COLOURS.accent],
  [68, -70, 80, 42, COLOURS.accent],
  [104, -56, 16, 32, COLOURS.accent],
];

function legBinding(y: number): Binding {
  const [thigh, hips] = [ramp(y, 440, 550), ramp(y, 820, 960)];
  return { leftLowerLeg: 1 - thigh, leftUpperLeg: thigh - hips, hips };
}

function trouserLeg(line: number): Face[] {
  const rings = LEG.map(([y, x, z, halfWidth, halfDepth]) =>
    angles(10).map((angle): Vertex => ({
      position: vector(line + x + halfWidth * Math.sin(angle), y, z + halfDepth * Math.cos(angle)),
      colour: COLOURS.trousers,
      binding: legBinding(y),
    })),
  );
  return tube(rings);
}

function shoe(line: number): Face[] {
  const rings = SHOE.map(([y, heel, toe, halfWidth, colour]) =>
    angles(12).map((angle): Vertex => {
      const z = (heel + toe + (toe - heel) * Math.cos(angle)) / 2;
      const toes = ramp(z, 80, 140);
      const position = vector(line + halfWidth * boxy(Math.sin(angle)), y, z);
      return { position, colour, binding: { leftFoot: 1 - toes, leftToes: toes } };
    }),
  );
  return [...tube(rings), [...rings[0]].reverse()];
}

/** Both legs, from under the sweater to the ground. */
export function legs(rig: Rig): Part[] {
  const line = jointAt(rig, 'leftUpperLeg').x;
  return [
    { name: 'trousers', material: MATERIALS.cloth, surface: bothSides(subdivided(trouserLeg(line), 1)) },
    { name: 'shoes', material: MATERIALS.cloth, surface: bothSides(subdivided(shoe(line), 1)) },
  ];
}

// A dark knitted vest, against which the hands stand out, over a pale shirt, which shows where the arms are.
import { type Triple, boxy, steps, vector } from '../geometry/maths.js';
import { subdivided } from '../geometry/subdivide.js';
import { type Face, bothSides, sheet } from '../geometry/surface.js';
import { type Trim, cord, laidOn } from '../geometry/trim.js';
import { COLOURS, MATERIALS } from '../palette.js';
import type { Part } from '../part.js';
import type { Rig } from '../rig.js';
import { rigidSleeves, upperSleeveCage } from './sleeves.js';
import { onTrunk, trunkCage } from './trunk.js';

const { linen, ribbing, shirt, shirtShade, vest } = COLOURS;

/** The hem's rings: height, half-width, front, back. */
const HEM = [
  [1038, 130, 85, -85],
  [1036, 145, 100, -97],
  [1041, 146, 101, -98],
  [1078, 135, 96, -85],
] as const;
const RIBS = 30;

/** The trims round the neck are laid out as seen from this point in the chest. */
const HUB = vector(0, 1350, -12);

const SHIRT_FRONT: Trim = {
  edges: [
    [[0, 1312, 110], [0, 1375, 80], [0, 1440, 28]],
    [[1, 1312, 110], [44, 1378, 76], [66, 1445, 14]],
  ],
  profile: [
    [0, 2, shirtShade],
    [0.04, 2, shirt],
    [0.4, 1.2, shirt],
    [0.75, 1.2, shirt],
    [1, 1.2, shirtShade],
  ],
  segments: 12,
};

const NECKBAND: Trim = {
  edges: [
    [[0, 1318, 108], [41, 1380, 74], [66, 1440, 16], [58, 1460, -40], [0, 1460, -64]],
    [[0, 1290, 118], [56, 1370, 78], [84, 1436, 20], [68, 1456, -46], [0, 1456, -68]],
  ],
  profile: [[0, 0, ribbing], [0.05, 3.5, ribbing], [0.5, 4, ribbing], [0.92, 3, ribbing], [1, -0.5, ribbing]],
  segments: 32,
};

const COLLAR: Trim = {
  edges: [
    [[0.5, 1420, 50], [26, 1438, 34], [41, 1458, 2], [38, 1466, -32], [22, 1468, -48], [0, 1468, -52]],
    [[36, 1380, 74], [64, 1420, 44], [72, 1452, 0], [64, 1456, -48], [36, 1454, -68], [0, 1454, -72]],
  ],
  profile: [
    [-0.25, 0, shirtShade],
    [-0.1, 9, linen],
    [0.1, 12, linen],
    [0.5, 10, linen],
    [0.95, 7.5, linen],
    [1, 6, linen],
    [1, 0, shirtShade],
  ],
  segments: 25,
};

/** The scene casts no shadows, and without this one the collar's points are lost against the shirt. */
const COLLAR_SHADOW = cord([[0, 1421, 50], [36, 1379, 74]], [1.6, 1.6, 0], 2.6, shirtShade);

const BUTTON_RADIUS = 4;

/** The left half of a button on the midline, where the chest slopes back by about 30°. */
function button(y: number, z: number): Trim {
  const edge = (halfWidth: number): Triple[] =>
    steps(6, 0, Math.PI).map((angle) => {
      const up = -BUTTON_RADIUS * Math.cos(angle);
      return [halfWidth * Math.sin(angle), y + up, z - up / 2];
    });
  const profile = [[0, 4, shirtShade], [0.85, 4, shirtShade], [1, 1, shirtShade]] as const;
  return { edges: [edge(0), edge(BUTTON_RADIUS)], profile, segments: 6 };
}

const TRIMS = [SHIRT_FRONT, NECKBAND, COLLAR, COLLAR_SHADOW, button(1388, 72), button(1352, 94)];

function hem(): Face[] {
  const rows = HEM.map(([y, halfWidth, front, back]) =>
    steps(2 * RIBS, 0, Math.PI).map((angle, index) => {
      const z = (front + back + (front - back) * boxy(Math.cos(angle))) / 2;
      return onTrunk(vector(halfWidth * boxy(Math.sin(angle)), y, z), index % 2 ? ribbing : vest);
    }),
  );
  return sheet(rows);
}

/** The vest and the shirt. */
export function top(rig: Rig): Part[] {
  const { faces, armhole } = trunkCage();
  const body = subdivided(bothSides([...faces, ...upperSleeveCage(rig, armhole)]), 2);
  const trims = TRIMS.flatMap((trim) => laidOn(body, HUB, trim));
  const surface = [...body, ...bothSides([...trims, ...hem(), ...rigidSleeves(rig)])];
  return [{ name: 'top', material: MATERIALS.cloth, surface }];
}

// Belted trousers with turn-ups: one surface from the waist to both ankles.
import type { Color, Vector3 } from 'three';
import { type Triple, angles, ramp, vector } from '../geometry/maths.js';
import { subdivided } from '../geometry/subdivide.js';
import { type Binding, type Face, type Vertex, bothSides, sheet, tube } from '../geometry/surface.js';
import { type Trim, cord, laidOn } from '../geometry/trim.js';
import { COLOURS, MATERIALS } from '../palette.js';
import type { Part } from '../part.js';
import { type Rig, jointAt } from '../rig.js';
import { trunkBinding } from './trunk.js';

const { accent, leather, seam, trousers: cloth } = COLOURS;

/** Rows from the groin up. Each runs from the middle of the front to the middle of the back. */
const PELVIS: readonly (readonly Triple[])[] = [
  [[0, 850, 68], [80, 868, 90], [154, 880, 62], [184, 880, -4],
    [160, 866, -84], [80, 850, -124], [0, 850, -88]],
  [[0, 930, 96], [76, 936, 92], [146, 945, 58], [174, 945, -4],
    [152, 938, -80], [76, 930, -128], [0, 930, -112]],
  [[0, 1000, 100], [72, 1002, 94], [134, 1005, 56], [153, 1005, 0],
    [136, 1005, -62], [72, 1005, -98], [0, 1005, -96]],
  [[0, 1060, 92], [66, 1060, 86], [120, 1060, 52], [134, 1060, 0],
    [120, 1060, -52], [66, 1060, -80], [0, 1060, -80]],
];
const CROTCH: Triple = [0, 806, -6];

/** The left leg from the ankle up: height, offset from the leg's line in x and z, half-width, half-depth. */
const LEG: readonly (readonly [number, number, number, number, number, Color?])[] = [
  [125, 0, -18, 25, 28, seam],
  [108, 0, -17, 46, 52],
  [112, 0, -17, 48, 54],
  [144, 0, -17, 49, 55],
  [146, 0, -17, 43, 49, seam],
  [156, 0, -17, 45, 51],
  [250, 1, -16, 50, 56],
  [370, 2, -14, 60, 69],
  [445, 0, -2, 56, 62],
  [495, 0, 8, 58, 66],
  [548, 0, 6, 62, 67],
  [670, 2, 5, 77, 85],
  [780, 3, -2, 89, 98],
];

/** The trims are laid out as seen from this point in the belly. */
const HUB = vector(0, 1000, 0);

const beltEdge = (y: number): Triple[] => [[0, y, 96], [100, y, 72], [144, y, 0], [100, y, -74], [0, y, -92]];

const BELT: Trim = {
  edges: [beltEdge(1028), beltEdge(1004)],
  profile: [[0, 0, seam], [0.05, 3, leather], [0.95, 3, leather], [1, 0, seam]],
  segments: 32,
};
const BUCKLE = cord([[0, 1016, 96], [15, 1016, 96]], [0, -14, 0], 6, accent);
const BELT_LOOP = cord([[62, 998, 88], [60, 1036, 84]], [5, 0, -2], 5, cloth);
const POCKET = cord([[156, 935, 36], [122, 962, 66], [104, 1002, 72]], [1.5, 1, -1], 1, seam);
const FLY = cord([[1, 885, 86], [1, 1002, 96]], [1, 0, 0], 1, seam);
const TRIMS = [BELT, BUCKLE, BELT_LOOP, POCKET, FLY];

/** Both thighs share a point on the midline. The front of the hip folds higher than the seat does. */
function legBinding(position: Vector3): Binding {
  const { x, y, z } = position;
  const [leg, shin] = [ramp(y - 0.15 * z, 975, 790), ramp(y, 550, 440)];
  if (leg === 0) return trunkBinding(position);
  const right = x === 0 ? leg / 2 : 0;
  return { hips: 1 - leg, leftUpperLeg: leg - shin - right, rightUpperLeg: right, leftLowerLeg: shin };
}

const onLeg = (position: Vector3, colour = cloth): Vertex => ({
  position,
  colour,
  binding: legBinding(position),
});

/** The left half. The leg's top ring is the pelvis's lowest row, closed by the crotch. */
function cage(line: number): Face[] {
  const pelvis = PELVIS.map((row) => row.map((point) => onLeg(vector(...point))));
  const groin = [...pelvis[0], onLeg(vector(...CROTCH), seam)];
  const leg = LEG.map(([y, x, z, halfWidth, halfDepth, colour]) =>
    angles(groin.length).map((turn) => {
      const angle = turn - Math.PI / 4;
      const position = vector(line + x + halfWidth * Math.sin(angle), y, z + halfDepth * Math.cos(angle));
      return onLeg(position, colour);
    }),
  );
  return [...tube([...leg, groin]), ...sheet(pelvis)];
}

/** The trousers, from under the vest to the ankles. */
export function trousers(rig: Rig): Part[] {
  const body = subdivided(bothSides(cage(jointAt(rig, 'leftUpperLeg').x)), 2);
  const trims = bothSides(TRIMS.flatMap((trim) => laidOn(body, HUB, trim)));
  return [{ name: 'trousers', material: MATERIALS.cloth, surface: [...body, ...trims] }];
}

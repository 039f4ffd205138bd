// The cage of the trunk's left half, which is the vest's surface, and how the spine carries it.
import type { Color, Vector3 } from 'three';
import { type Triple, ramp, vector } from '../geometry/maths.js';
import { type Binding, type Face, type Row, type Vertex, sheet } from '../geometry/surface.js';
import { COLOURS } from '../palette.js';

/** Rows from the hem up to the neck. Each runs from the middle of the front to the middle of the back. */
const ROWS: readonly (readonly Triple[])[] = [
  [[0, 1062, 88], [66, 1062, 83], [120, 1062, 50], [134, 1062, 0],
    [120, 1062, -50], [66, 1062, -78], [0, 1062, -80]],
  [[0, 1066, 104], [72, 1066, 98], [132, 1066, 58], [147, 1066, 0],
    [132, 1066, -58], [72, 1066, -92], [0, 1066, -92]],
  [[0, 1125, 100], [66, 1125, 95], [118, 1125, 58], [130, 1125, 4],
    [118, 1125, -50], [64, 1125, -81], [0, 1125, -78]],
  [[0, 1200, 108], [70, 1200, 106], [124, 1200, 66], [138, 1200, 2],
    [125, 1200, -58], [68, 1200, -89], [0, 1200, -84]],
  [[0, 1262, 124], [78, 1262, 136], [135, 1284, 58], [143, 1268, -8],
    [133, 1288, -66], [74, 1275, -104], [0, 1275, -96]],
  [[0, 1335, 102], [70, 1335, 106], [124, 1352, 62], [146, 1350, -10],
    [128, 1355, -80], [74, 1350, -108], [0, 1350, -100]],
  [[0, 1395, 66], [62, 1402, 60], [124, 1426, 35], [128, 1448, -18],
    [126, 1430, -64], [68, 1418, -88], [0, 1418, -88]],
  [[0, 1424, 46], [36, 1434, 38], [60, 1450, 12], [66, 1460, -18],
    [60, 1460, -48], [34, 1460, -66], [0, 1460, -68]],
  [[0, 1444, 16], [16, 1448, 12], [26, 1458, 2], [30, 1468, -14],
    [26, 1472, -28], [16, 1472, -38], [0, 1472, -40]],
];

/** The sleeve grows from a hole of two cells by two, about this vertex of the cage. */
const ARMHOLE = { row: 5, column: 3 } as const;

/** Steps up and back from there to the hole's rim, from its top towards its front. */
const RIM = [[1, 0], [1, -1], [0, -1], [-1, -1], [-1, 0], [-1, 1], [0, 1], [1, 1]] as const;

/** The joints that carry a point of the trunk's left half. */
export function trunkBinding({ x, y }: Vector3): Binding {
  const [spine, chest, upperChest] = [ramp(y, 1000, 1110), ramp(y, 1090, 1230), ramp(y, 1210, 1330)];
  const shoulder = ramp(x, 30, 140) * ramp(y, 1230, 1380);
  return {
    hips: 1 - spine,
    spine: spine * (1 - chest),
    chest: spine * chest * (1 - upperChest),
    upperChest: chest * upperChest * (1 - shoulder),
    leftShoulder: chest * upperChest * shoulder,
  };
}

/** A vertex that moves with the trunk. */
export const onTrunk = (position: Vector3, colour: Color): Vertex => ({
  position,
  colour,
  binding: trunkBinding(position),
});

/** The faces, and the rim of the hole that they leave for the arm. */
export function trunkCage(): { faces: Face[]; armhole: Row } {
  const rows = ROWS.map((row) => row.map((point) => onTrunk(vector(...point), COLOURS.vest)));
  return {
    faces: sheet(rows).filter((face) => !face.includes(rows[ARMHOLE.row][ARMHOLE.column])),
    armhole: RIM.map(([up, back]) => rows[ARMHOLE.row + up][ARMHOLE.column + back]),
  };
}

// A plain dark sweater, against which the hands stand out.
import type { Color, Vector3 } from 'three';
import { angles, ramp, steps, vector } from '../geometry/maths.js';
import { subdivided } from '../geometry/subdivide.js';
import { type Binding, type Face, type Row, type Vertex, bothSides, sheet, tube } from '../geometry/surface.js';
import { COLOURS, MATERIALS, painted } from '../palette.js';
import type { Part } from '../part.js';
import { type Rig, jointAt } from '../rig.js';

/** Sections of the trunk's cage, from the hem up. `dip` lowers the front, for the neckline. */
const TRUNK: readonly { y: number; halfWidth: number; front: number; back: number; dip?: number }[] = [
  { y: 962, halfWidth: 140, front: 92, back: -96 },
  { y: 966, halfWidth: 162, front: 112, back: -114 },
  { y: 1030, halfWidth: 154, front: 112, back: -106 },
  { y: 1130, halfWidth: 142, front: 108, back: -96 },
  { y: 1270, halfWidth: 154, front: 126, back: -108 },
  { y: 1345, halfWidth: 156, front: 114, back: -108 },
  { y: 1405, halfWidth: 160, front: 80, back: -96 },
  { y: 1450, halfWidth: 150, front: 50, back: -72, dip: 14 },
  { y: 1468, halfWidth: 62, front: 44, back: -64, dip: 22 },
  { y: 1470, halfWidth: 46, front: 34, back: -56, dip: 22 },
];

/** The sleeve grows from a hole of two cells by two, about this vertex of the trunk's cage. */
const ARMHOLE = { row: 6, column: 3 } as const;

/** Rings of the upper sleeve: the way from shoulder to elbow, the cage's radius, and the arm's share. */
const SLEEVE = [[0.08, 55, 0.8], [0.25, 53, 1], [0.6, 48, 1], [0.92, 44.3, 1], [1.04, 44.3, 1], [1.06, 25, 1]] as const;

const ELBOW_RADIUS = 40;

/** Rings of the lower sleeve: the way from elbow to wrist, the radius, and how much it is cuff. */
const FOREARM = [
  [0.1, 40, 0], [0.3, 39.5, 0], [0.55, 37, 0], [0.72, 34.5, 0], [0.765, 32.5, 0], [0.78, 29, 0.5],
  [0.79, 29.5, 1], [0.9, 28.5, 1], [0.915, 27, 1], [0.915, 20, 1],
] as const;

const wool = (position: Vector3, binding: Binding, colour: Color = COLOURS.sweater): Vertex => ({ position, binding, colour });

function trunkBinding({ x, y }: Vector3): Binding {
  const [spine, chest, upperChest] = [ramp(y, 980, 1090), ramp(y, 1090, 1230), ramp(y, 1220, 1340)];
  const shoulder = ramp(x, 40, 150) * ramp(y, 1280, 1420);
  const arm = 0.3 * ramp(x, 110, 160) * ramp(y, 1270, 1400);
  return {
    hips: 1 - spine,
    spine: spine - chest,
    chest: chest - upperChest,
    upperChest: upperChest * (1 - shoulder) * (1 - arm),
    leftShoulder: upperChest * shoulder * (1 - arm),
    leftUpperArm: upperChest * arm,
  };
}

function trunkRow({ y, halfWidth, front, back, dip = 0 }: (typeof TRUNK)[number]): Row {
  const across = [0, 0.55, 0.93, 1, 0.93, 0.55, 0];
  const forward = [1, 0.93, 0.55, 0, -0.55, -0.93, -1];
  return across.map((share, index) => {
    const z = (front + back) / 2 + (forward[index] * (front - back)) / 2;
    const position = vector(halfWidth * share, y - (dip * (1 + forward[index])) / 2, z);
    return wool(position, trunkBinding(position));
  });
}

/** A ring round the left arm, from its top towards its front. */
function armRing(centre: Vector3, radius: number, sides: number): Vector3[] {
  return angles(sides).map((angle) => vector(0, Math.cos(angle), Math.sin(angle)).multiplyScalar(radius).add(centre));
}

function trunkAndSleeveCage(rig: Rig): Face[] {
  const rows = TRUNK.map(trunkRow);
  const around = [[1, 0], [1, -1], [0, -1], [-1, -1], [-1, 0], [-1, 1], [0, 1], [1, 1]];
  const hole = around.map(([up, back]) => rows[ARMHOLE.row + up][ARMHOLE.column + back]);
  const sleeve = SLEEVE.map(([way, radius, arm]) => {
    const centre = jointAt(rig, 'leftUpperArm').lerp(jointAt(rig, 'leftLowerArm'), way);
    return armRing(centre, radius, hole.length).map((point) => wool(point, { leftUpperArm: arm, leftShoulder: 1 - arm }));
  });
  const trunk = sheet(rows).filter((face) => !face.includes(rows[ARMHOLE.row][ARMHOLE.column]));
  return [...trunk, ...tube([hole, ...sleeve])];
}

/**
 * The elbow's joint carries all of the forearm's twist, which would wring a blended sleeve to a point.
 * So the lower sleeve is rigid, and begins in a ball that the upper sleeve meets at any angle.
 */
function lowerSleeve(rig: Rig): Face[] {
  const [elbow, wrist] = [jointAt(rig, 'leftLowerArm'), jointAt(rig, 'leftHand')];
  const ring = (centre: Vector3, radius: number, cuff: number): Row =>
    armRing(centre, radius, 24).map((point) => wool(point, { leftLowerArm: 1 }, painted(COLOURS.sweater, [COLOURS.ribbing, cuff])));
  const ball = steps(6, 0.01, Math.PI / 2).map((polar) =>
    ring(vector(-ELBOW_RADIUS * Math.cos(polar)).add(elbow), ELBOW_RADIUS * Math.sin(polar), 0),
  );
  return tube([...ball, ...FOREARM.map(([way, radius, cuff]) => ring(elbow.clone().lerp(wrist, way), radius, cuff))]);
}

/** A band round the body. Each ring is a height, a half-width and a half-depth. */
function band(rings: readonly (readonly number[])[], z: number, dip: number, colour: Color): Face[] {
  return sheet(
    rings.map(([y, halfWidth, halfDepth]) =>
      steps(18, 0, Math.PI).map((angle) => {
        const position = vector(halfWidth * Math.sin(angle), y - dip * Math.cos(angle), z + halfDepth * Math.cos(angle));
        return wool(position, y > 1200 ? { upperChest: 1 } : { hips: 1 }, colour);
      }),
    ),
  );
}

const COLLAR = [[1450, 62, 60], [1457, 61, 59], [1464, 56, 55], [1468, 51, 51], [1467, 46, 46], [1455, 40, 40]];
const HEM = [[930, 135, 90], [928, 152, 104], [934, 155, 107], [975, 151, 104]];

/** The sweater, with its collar, cuffs and hem. */
export function sweater(rig: Rig): Part[] {
  const trim = [...band(COLLAR, -11, 10, COLOURS.ribbing), ...band(HEM, -1, 0, COLOURS.ribbing)];
  const surface = [...subdivided(bothSides(trunkAndSleeveCage(rig)), 2), ...bothSides([...lowerSleeve(rig), ...trim])];
  return [{ name: 'sweater', material: MATERIALS.cloth, surface }];
}

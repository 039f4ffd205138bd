// The body of the sweater, with its hem and collar.
import { Ray, type Vector3 } from 'three';
import { angles, boxy, lerp, radians, ramp, spline, steps, vector } from '../geometry/maths.js';
import { subdivided } from '../geometry/subdivide.js';
import {
  type Binding,
  type Face,
  type Row,
  type Surface,
  type Vertex,
  bothSides,
  sheet,
  tube,
} from '../geometry/surface.js';
import { COLOURS } from '../palette.js';
import { type Rig, jointAt } from '../rig.js';
import { SHOULDER_RADIUS, armRing } from './sleeves.js';

/** Sections of the cage, from the hem up. `dip` lowers the front, for the neckline. */
const SECTIONS: readonly { y: number; halfWidth: number; front: number; back: number; dip?: number }[] = [
  { y: 1000, halfWidth: 135, front: 90, back: -92 },
  { y: 1002, halfWidth: 162, front: 114, back: -112 },
  { y: 1070, halfWidth: 146, front: 109, back: -100 },
  { y: 1150, halfWidth: 134, front: 104, back: -88 },
  { y: 1275, halfWidth: 146, front: 130, back: -100 },
  { y: 1345, halfWidth: 148, front: 108, back: -102 },
  { y: 1402, halfWidth: 150, front: 70, back: -90 },
  { y: 1472, halfWidth: 120, front: 46, back: -68, dip: 40 },
  { y: 1480, halfWidth: 52, front: 38, back: -60, dip: 34 },
  { y: 1480, halfWidth: 30, front: 16, back: -40, dip: 32 },
];

/** The shoulder grows from a hole of two cells by two, about this vertex of the cage. */
const ARMHOLE = { row: 6, column: 3 } as const;

/** Subdivision shrinks an octagon to a circle of this share of its radius. */
const SHRINKAGE = 0.902;

/** The hem's rings: height, half-width, half-depth. */
const HEM = [[968, 140, 92], [966, 152, 105], [971, 154, 107], [1015, 146, 102]] as const;
const RIBS = 26;

/** The collar is laid out as seen from this point in the chest, in degrees from straight up. */
const COLLAR_HUB = vector(0, 1385, -11);

/** Its two edges, from the throat round to the nape. */
const COLLAR_EDGES = { inner: [38, 33, 28, 26, 26], outer: [66, 57, 45, 42, 44] } as const;

/** The flap is rounded off over this much of its way round the neck. */
const COLLAR_ROUNDING = radians(34);

/** Across the collar from inside the neckline: the way to its outer edge, and its lift off the sweater. */
const COLLAR = [[-0.3, -2], [-0.22, 7], [0, 9], [0.4, 7], [0.85, 5], [1, 3.5], [1.02, -1]] as const;

function bindingAt({ x, y }: Vector3): Binding {
  const [spine, chest, upperChest] = [ramp(y, 980, 1090), ramp(y, 1090, 1230), ramp(y, 1220, 1340)];
  const shoulder = ramp(x, 50, 150) * ramp(y, 1260, 1380);
  return {
    hips: 1 - spine,
    spine: spine - chest,
    chest: chest - upperChest,
    upperChest: upperChest * (1 - shoulder),
    leftShoulder: upperChest * shoulder,
  };
}

const cloth = (position: Vector3, colour = COLOURS.sweater): Vertex => ({
  position,
  colour,
  binding: bindingAt(position),
});

function cageRow({ y, halfWidth, front, back, dip = 0 }: (typeof SECTIONS)[number]): Row {
  const across = [0, 0.55, 0.92, 1, 0.92, 0.55, 0];
  const forward = [1, 0.95, 0.76, 0.5, 0.24, 0.05, 0];
  return across.map((share, at) =>
    cloth(vector(halfWidth * share, y - dip * forward[at], lerp(back, front, forward[at]))),
  );
}

/** The left half. The shoulder narrows to the ball at the top of the sleeve, and ends inside it. */
function cage(rig: Rig): Face[] {
  const rows = SECTIONS.map(cageRow);
  const around = [[1, 0], [1, -1], [0, -1], [-1, -1], [-1, 0], [-1, 1], [0, 1], [1, 1]];
  const hole = around.map(([up, back]) => rows[ARMHOLE.row + up][ARMHOLE.column + back]);
  const shoulder = [[-2, 1.06], [20, 0.85], [22, 0.3]].map(([outward, girth]) => {
    const centre = jointAt(rig, 'leftUpperArm').add(vector(outward));
    return armRing(centre, (girth * SHOULDER_RADIUS) / SHRINKAGE, angles(hole.length)).map((point) =>
      cloth(point),
    );
  });
  const body = sheet(rows).filter((face) => !face.includes(rows[ARMHOLE.row][ARMHOLE.column]));
  return [...body, ...tube([hole, ...shoulder])];
}

function hem(): Face[] {
  const rows = HEM.map(([y, halfWidth, halfDepth]) =>
    steps(2 * RIBS, 0, Math.PI).map((angle, index) => {
      const position = vector(halfWidth * boxy(Math.sin(angle)), y, halfDepth * boxy(Math.cos(angle)));
      return cloth(position, index % 2 ? COLOURS.ribbing : COLOURS.sweater);
    }),
  );
  return sheet(rows);
}

/** How far `surface` is from the collar's hub, in `direction`. */
function reachOf(surface: Surface, direction: Vector3): number {
  const [ray, landing] = [new Ray(COLLAR_HUB, direction), vector()];
  for (const [a, b, c, d] of surface) {
    const hits = (second: Vertex, third: Vertex): Vector3 | null =>
      ray.intersectTriangle(a.position, second.position, third.position, false, landing);
    if (hits(b, c) ?? hits(c, d)) return landing.distanceTo(COLLAR_HUB);
  }
  throw new Error('the collar does not lie on the sweater');
}

/** The left flap of a round collar, draped over `body`. */
function collar(body: Surface): Face[] {
  const columns = steps(22).map((step) => {
    const way = step ** 1.6;
    const [inner, outer] = [spline(COLLAR_EDGES.inner, way), spline(COLLAR_EDGES.outer, way)];
    const rounding = Math.sqrt(1.002 - Math.max(0, 1 - (Math.PI * way) / COLLAR_ROUNDING) ** 2);
    const towards = (share: number): Vector3 => {
      const polar = radians(lerp(inner, outer, share > 0 ? share * rounding : share));
      return vector().setFromSphericalCoords(1, polar, Math.PI * way);
    };
    return COLLAR.map(([share, lift]) => {
      const reach = reachOf(body, towards(Math.max(0, share))) + lift;
      return cloth(towards(share).multiplyScalar(reach).add(COLLAR_HUB), COLOURS.linen);
    });
  });
  return sheet(columns);
}

/** The whole trunk. */
export function trunk(rig: Rig): Face[] {
  const body = subdivided(bothSides(cage(rig)), 2);
  const shoulders = body.filter((face) => face[0].position.y > SECTIONS[ARMHOLE.row - 1].y);
  return [...body, ...bothSides([...hem(), ...collar(shoulders)])];
}

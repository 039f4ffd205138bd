// Hair, parted on one side and swept back to a bun, so that it hides neither the brows nor the ears.
import { CatmullRomCurve3, Quaternion, type Vector3 } from 'three';
import { TURN, angles, crossing, lerp, radians, ramp, spline, steps, vector } from '../geometry/maths.js';
import { sweep } from '../geometry/strand.js';
import { type Face, type Vertex, tube } from '../geometry/surface.js';
import { COLOURS, MATERIALS, painted } from '../palette.js';
import type { Part } from '../part.js';
import { ON_HEAD } from './skin.js';
import { EGG, eggDistance } from './skull.js';

/** A place on the scalp: degrees to the left of the front, and degrees up. */
type Bearing = readonly [number, number];

interface Lock {
  readonly path: readonly Bearing[];
  readonly halfWidth: number;
  readonly lift: number;
}

const CENTRE = vector(0, EGG.equator, 0);
const BUN = { bearing: [180, 52], lift: 44, radius: 47, coils: 9 } as const;

/** Degrees up to the hairline, at even steps from the front round to the nape. */
const HAIRLINE = [46, 44, 36, 22, 4, 4, -12, -32, -40, -42] as const;

const LOCKS: readonly Lock[] = [
  // The fringe sweeps from the parting across the forehead.
  { path: [[27, 47], [2, 39], [-30, 29], [-60, 16], [-85, 6], [-115, 6]], halfWidth: 19, lift: 8 },
  { path: [[28, 50], [-2, 49], [-38, 39], [-70, 26], [-102, 19], [-140, 26]], halfWidth: 22, lift: 14 },
  { path: [[30, 55], [-6, 60], [-50, 51], [-86, 38], [-122, 33], [-165, 44]], halfWidth: 23, lift: 16 },
  { path: [[34, 62], [-10, 72], [-70, 63], [-110, 51], [-145, 47], [-175, 50]], halfWidth: 23, lift: 14 },
  { path: [[48, 71], [0, 84], [-100, 75], [-140, 63], [-175, 54]], halfWidth: 22, lift: 11 },
  { path: [[23, 47], [42, 37], [60, 23], [80, 9], [112, 6]], halfWidth: 17, lift: 8 },
  { path: [[24, 51], [52, 45], [78, 31], [105, 21], [140, 26]], halfWidth: 21, lift: 12 },
  { path: [[25, 58], [62, 56], [94, 44], [126, 37], [165, 44]], halfWidth: 21, lift: 12 },
  { path: [[28, 67], [76, 67], [114, 57], [146, 50], [175, 50]], halfWidth: 21, lift: 11 },
  { path: [[40, 76], [110, 79], [155, 67], [178, 54]], halfWidth: 20, lift: 9 },
  // The back is drawn up from the nape.
  ...[-1, 1].flatMap((side): Lock[] => [
    { path: [[side * 68, 24], [side * 74, 10], [side * 77, -3], [side * 76, -15]], halfWidth: 9, lift: 2 },
    { path: [[side * 106, -8], [side * 120, 6], [side * 142, 26], [side * 170, 48]], halfWidth: 20, lift: 7 },
    { path: [[side * 124, -28], [side * 136, -6], [side * 152, 20], [side * 175, 48]], halfWidth: 22, lift: 7 },
    { path: [[side * 146, -39], [side * 154, -12], [side * 164, 18], [side * 178, 48]], halfWidth: 22, lift: 8 },
    { path: [[side * 169, -43], [side * 171, -14], [side * 175, 18], [side * 179, 48]], halfWidth: 21, lift: 8 },
  ]),
];

function directionOf([azimuth, elevation]: Bearing): Vector3 {
  return vector().setFromSphericalCoords(1, radians(90 - elevation), radians(azimuth));
}

function overScalp(direction: Vector3, lift: number): Vector3 {
  const { x, y, z } = direction;
  const radius = crossing((out) => eggDistance(x * out, CENTRE.y + y * out, z * out), 0, 200);
  return CENTRE.clone().addScaledVector(direction, radius + lift);
}

function strandVertex(position: Vector3, way: number, crest: number): Vertex {
  const sheen = 0.7 * ramp(crest, 0.5, 1) * Math.sin(Math.PI * way) ** 2;
  const colour = painted(COLOURS.hairShade, [COLOURS.hair, ramp(crest, -0.4, 0.7)], [COLOURS.hairLight, sheen]);
  return { position, colour, binding: ON_HEAD };
}

/** A close cap, so that no scalp shows between the locks. */
function cap(): Face[] {
  const rings = [0, 0.04, ...steps(7, 0.14, 0.999)].map((way) =>
    steps(40, -180, 180).slice(1).map((azimuth): Vertex => {
      const elevation = lerp(spline(HAIRLINE, Math.abs(azimuth) / 180), 90, way);
      const position = overScalp(directionOf([azimuth, elevation]), way === 0 ? -1.5 : 3 + 3 * ramp(way, 0, 0.3));
      return strandVertex(position, 0, 0.1);
    }),
  );
  return tube(rings);
}

function lock({ path, halfWidth, lift }: Lock): Face[] {
  const curve = new CatmullRomCurve3(path.map(directionOf));
  return sweep({
    segments: 4 * (path.length - 1),
    sides: 10,
    section(way) {
      const facing = curve.getPoint(way).normalize();
      const girth = spline([0.1, 0.8, 1, 1, 0.9, 0.65, 0.05], way);
      const centre = overScalp(facing, lift * spline([0.1, 0.85, 1, 0.9, 0.7, 0.5, 0.2], way));
      return { centre, facing, halfWidth: halfWidth * girth, halfDepth: 0.48 * halfWidth * girth };
    },
    vertex: strandVertex,
  });
}

/** Coils that twist round a ball, and the band that ties them. */
function bun(): Face[] {
  const axis = directionOf(BUN.bearing);
  const [centre, turn] = [overScalp(axis, BUN.lift), new Quaternion().setFromUnitVectors(vector(0, 1, 0), axis)];
  const outward = (polar: number, angle: number): Vector3 =>
    vector().setFromSphericalCoords(1, polar, angle).applyQuaternion(turn);
  const coils = angles(BUN.coils).flatMap((angle) =>
    sweep({
      segments: 12,
      sides: 8,
      section(way) {
        const facing = outward(lerp(2.7, 0.02, way), angle + 1.7 * way);
        const halfWidth = 18 * spline([0.5, 0.95, 1, 0.85, 0.3], way);
        const radius = (BUN.radius - 11) * lerp(1, 0.85, ramp(way, 0.7, 1));
        return { centre: centre.clone().addScaledVector(facing, radius), facing, halfWidth, halfDepth: 0.75 * halfWidth };
      },
      vertex: strandVertex,
    }),
  );
  const band = sweep({
    segments: 24,
    sides: 8,
    section: (way) => ({
      centre: centre.clone().addScaledVector(outward(2.2, way * TURN), BUN.radius),
      facing: axis,
      halfWidth: 7,
      halfDepth: 7,
    }),
    vertex: (position) => ({ position, colour: COLOURS.accent, binding: ON_HEAD }),
  });
  return [...coils, ...band];
}

/** The whole hairstyle. */
export function hair(): Part[] {
  return [{ name: 'hair', material: MATERIALS.hair, surface: [...cap(), ...LOCKS.flatMap(lock), ...bun()] }];
}

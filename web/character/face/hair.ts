// Hair, parted on one side and swept back to a bun, so that it hides neither the brows nor the ears.
import { CatmullRomCurve3, Quaternion, type Vector3 } from 'three';
import { TURN, angles, crossing, lerp, radians, ramp, spline, steps, vector } from '../geometry/maths.js';
import { sweep } from '../geometry/strand.js';
import { type Face, type Vertex, tube } from '../geometry/surface.js';
import { COLOURS, MATERIALS, painted } from '../palette.js';
import type { Part } from '../part.js';
import { EGG, ON_HEAD, eggDistance } from './skull.js';

/** A place on the scalp: degrees to the left of the front, and degrees up. */
type Bearing = readonly [number, number];

/** A line that the hair follows, and how far it stands off the scalp. */
interface Guide {
  readonly path: readonly Bearing[];
  readonly lift: number;
}

/** Locks are spread evenly between neighbouring guides. */
interface Sweep {
  readonly guides: readonly Guide[];
  readonly locks: number;
  readonly halfWidth: number;
  readonly segments: number;
}

const CENTRE = vector(0, EGG.equator + 8, 0);
const BUN = { bearing: [180, 58], lift: 31, radius: 52, coils: 11 } as const;

/** Degrees up to the hairline, at even steps from the front round to the nape. */
const HAIRLINE = [50, 47, 37, 20, -6, -22, -42, -52, -58, -60] as const;

const FRINGE: Sweep = {
  locks: 10,
  halfWidth: 19,
  segments: 26,
  guides: [
    { path: [[29, 48], [2, 41], [-32, 32], [-60, 17], [-84, 2], [-122, 4]], lift: 6 },
    { path: [[28, 50], [-4, 50], [-42, 39], [-72, 23], [-106, 15], [-156, 36]], lift: 19 },
    { path: [[30, 56], [-8, 62], [-54, 52], [-88, 38], [-122, 33], [-165, 46]], lift: 21 },
    { path: [[38, 66], [-10, 76], [-76, 67], [-112, 55], [-145, 50], [-175, 54]], lift: 16 },
    { path: [[70, 78], [60, 86], [-120, 86], [-160, 76], [-172, 66], [-180, 56]], lift: 10 },
  ],
};

const PARTED_SIDE: Sweep = {
  locks: 7,
  halfWidth: 18,
  segments: 20,
  guides: [
    { path: [[22, 50], [42, 37], [62, 19], [84, 2], [122, 4]], lift: 6 },
    { path: [[24, 52], [54, 44], [78, 27], [108, 17], [156, 36]], lift: 16 },
    { path: [[26, 60], [66, 57], [96, 44], [126, 38], [168, 48]], lift: 16 },
    { path: [[36, 76], [90, 77], [135, 70], [162, 63], [178, 56]], lift: 10 },
  ],
};

const NAPE: Sweep = {
  locks: 13,
  halfWidth: 21,
  segments: 11,
  guides: [
    { path: [[100, -28], [110, -6], [136, 16], [170, 50]], lift: 6 },
    { path: [[128, -50], [136, -18], [152, 18], [175, 52]], lift: 11 },
    { path: [[180, -64], [180, -24], [180, 16], [180, 52]], lift: 12 },
    { path: [[-128, -50], [-136, -18], [-152, 18], [-175, 52]], lift: 11 },
    { path: [[-100, -28], [-110, -6], [-136, 16], [-170, 50]], lift: 6 },
  ],
};

/** A loose lock in front of each ear frames the face. */
const LOOSE: Sweep = {
  locks: 2,
  halfWidth: 9,
  segments: 12,
  guides: [-1, 1].map((side) => ({
    path: [[side * 62, 28], [side * 72, 6], [side * 74, -11], [side * 68, -27]],
    lift: 4,
  })),
};

/** A lock's girth and its share of the guide's lift, from root to tip. */
const GIRTH = [0.2, 0.72, 0.97, 1, 0.92, 0.66, 0.05];
const ARCH = [0.02, 0.8, 1, 0.95, 0.85, 0.72, 0.6];

/** Stepping by this share of a turn never repeats, so the locks vary without any randomness. */
const GOLDEN_RATIO = 0.618;

function directionOf([azimuth, elevation]: Bearing): Vector3 {
  return vector().setFromSphericalCoords(1, radians(90 - elevation), radians(azimuth));
}

function overScalp(direction: Vector3, lift: number): Vector3 {
  const { x, y, z } = direction;
  const radius = crossing((out) => eggDistance(x * out, CENTRE.y + y * out, z * out), 0, 200);
  return CENTRE.clone().addScaledVector(direction, radius + lift);
}

function strandVertex(position: Vector3, way: number, crest: number, lightness = 0.6): Vertex {
  const sheen = lightness * ramp(crest, 0, 1) * Math.sin(Math.PI * way) ** 2;
  const colour = painted(COLOURS.hairShade, [COLOURS.hair, ramp(crest, -0.7, 0.5)], [COLOURS.hairLight, sheen]);
  return { position, colour, binding: ON_HEAD };
}

/** A close cap, so that no scalp shows between the locks. */
function cap(): Face[] {
  const rings = [0, 0.04, ...steps(6, 0.14, 0.999)].map((way) =>
    steps(36, -180, 180).slice(1).map((azimuth): Vertex => {
      const elevation = lerp(spline(HAIRLINE, Math.abs(azimuth) / 180), 90, way);
      const position = overScalp(directionOf([azimuth, elevation]), way === 0 ? -1.5 : 3 + 3 * ramp(way, 0, 0.3));
      return strandVertex(position, 0, 0.1);
    }),
  );
  return tube(rings);
}

function lock(from: Guide, to: Guide, between: number, { halfWidth, segments }: Sweep, variety: number): Face[] {
  const points = from.path.map((bearing, at) => directionOf(bearing).lerp(directionOf(to.path[at]), between));
  const curve = new CatmullRomCurve3(points);
  const lift = lerp(from.lift, to.lift, between) + 2.2 * (variety - 0.5);
  return sweep({
    segments,
    sides: 6,
    isBackless: true,
    section(way) {
      const facing = curve.getPoint(way).normalize();
      const girth = halfWidth * spline(GIRTH, way);
      return { centre: overScalp(facing, lift * spline(ARCH, way)), facing, halfWidth: girth, halfDepth: 0.33 * girth };
    },
    vertex: (position, way, crest) => strandVertex(position, way, crest, variety),
  });
}

function locksOf(style: Sweep): Face[] {
  const { guides, locks } = style;
  return steps(locks - 1, 0, guides.length - 1).flatMap((place, index) => {
    const before = Math.min(Math.floor(place), guides.length - 2);
    return lock(guides[before], guides[before + 1], place - before, style, (0.5 + index * GOLDEN_RATIO) % 1);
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
      segments: 14,
      sides: 6,
      isBackless: true,
      section(way) {
        const facing = outward(lerp(2.7, 0.01, way), angle + 2.2 * way);
        const halfWidth = 16 * spline([0.6, 0.95, 1, 0.85, 0.3], way);
        const radius = (BUN.radius - 8) * lerp(1, 0.85, ramp(way, 0.5, 1));
        return { centre: centre.clone().addScaledVector(facing, radius), facing, halfWidth, halfDepth: 0.6 * halfWidth };
      },
      vertex: strandVertex,
    }),
  );
  const band = sweep({
    segments: 24,
    sides: 8,
    section: (way) => ({
      centre: centre.clone().addScaledVector(outward(1.9, way * TURN), BUN.radius - 2),
      facing: axis,
      halfWidth: 7,
      halfDepth: 7,
    }),
    vertex: (position) => ({ position, colour: COLOURS.accent, binding: ON_HEAD }),
  });
  return [...coils, ...band];
}

const FRINGE_EDGE = [FRINGE, PARTED_SIDE].flatMap(({ guides: [{ path }] }) =>
  new CatmullRomCurve3(path.map(directionOf)).getPoints(40).map((direction) => overScalp(direction.normalize(), 0)),
);

/** How deep in the shadow of the fringe a point of the skin is, 0 to 1. */
export function fringeShadow(point: Vector3): number {
  return ramp(Math.min(...FRINGE_EDGE.map((edge) => edge.distanceTo(point))), 34, 6);
}

/** The whole hairstyle. */
export function hair(): Part[] {
  return [{ name: 'hair', material: MATERIALS.hair, surface: [...cap(), ...[FRINGE, PARTED_SIDE, NAPE, LOOSE].flatMap(locksOf), ...bun()] }];
}

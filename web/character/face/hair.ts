// Builds the hairstyle from a cap, locks and a bun.
import { CatmullRomCurve3, Quaternion, type Vector3 } from 'three';
import { TURN, angles, crossing, lerp, radians, ramp, spline, steps, vector } from '../geometry/maths.js';
import { sweep } from '../geometry/strand.js';
import { type Face, type Vertex, tube } from '../geometry/surface.js';
import { COLOURS, MATERIALS, painted } from '../palette.js';
import type { Part } from '../part.js';
import { BUN, FRINGE_GUIDES, HAIRLINE, LOCK_GROUPS } from './hairstyle.js';
import type { Guide, LockGroup, ScalpAngles } from './hairstyle.js';
import { EGG, ON_HEAD, eggDistance } from './skull.js';

const CENTRE = vector(0, EGG.equator + 8, 0);

/** Heights across one coil of the bun, from its groove. */
const COIL = [-1, 0.4, 1, 0.4];

/** A lock's girth and its share of the guide's lift, from root to tip. */
const GIRTH = [0.2, 0.72, 0.97, 1, 0.92, 0.66, 0.05];
const ARCH = [0.02, 0.72, 0.97, 1, 0.9, 0.72, 0.6];

/** Stepping by this share of a turn never repeats, so the locks vary without any randomness. */
const GOLDEN_RATIO = 0.618;

function directionOf([azimuth, elevation]: ScalpAngles): Vector3 {
  return vector().setFromSphericalCoords(1, radians(90 - elevation), radians(azimuth));
}

function overScalp(direction: Vector3, lift: number): Vector3 {
  const { x, y, z } = direction;
  const radius = crossing((out) => eggDistance(x * out, CENTRE.y + y * out, z * out), 0, 200);
  return CENTRE.clone().addScaledVector(direction, radius + lift);
}

function strandVertex(position: Vector3, way: number, crest: number, lightness = 0.6): Vertex {
  const sheen = lightness * ramp(crest, 0, 1) * Math.sin(Math.PI * way) ** 2;
  const colour = painted(
    COLOURS.hairShade,
    [COLOURS.hair, ramp(crest, -0.7, 0.5)],
    [COLOURS.hairLight, sheen],
  );
  return { position, colour, binding: ON_HEAD };
}

/** A close cap, so that no scalp shows between the locks. */
function cap(): Face[] {
  const rings = [0, 0.04, ...steps(6, 0.14, 0.999)].map((way) =>
    steps(36, -180, 180)
      .slice(1)
      .map((azimuth): Vertex => {
        const elevation = lerp(spline(HAIRLINE, Math.abs(azimuth) / 180), 90, way);
        const position = overScalp(
          directionOf([azimuth, elevation]),
          way === 0 ? -1.5 : 3 + 3 * ramp(way, 0, 0.3),
        );
        return strandVertex(position, 0, 0.1);
      }),
  );
  return tube(rings);
}

function lock(
  from: Guide,
  to: Guide,
  between: number,
  { halfWidth, segments }: LockGroup,
  variety: number,
): Face[] {
  const points = from.path.map((bearing, at) => directionOf(bearing).lerp(directionOf(to.path[at]), between));
  const curve = new CatmullRomCurve3(points);
  const lift = lerp(from.lift, to.lift, between) + 2.2 * (variety - 0.5);
  return sweep({
    segments,
    sides: 6,
    section(way) {
      const facing = curve.getPoint(way).normalize();
      const girth = halfWidth * spline(GIRTH, way);
      return {
        centre: overScalp(facing, lift * spline(ARCH, way)),
        facing,
        halfWidth: girth,
        halfDepth: 0.33 * girth,
      };
    },
    vertex: (position, way, crest) => strandVertex(position, way, crest, variety),
  });
}

function locksOf(style: LockGroup): Face[] {
  const { guides, locks } = style;
  return steps(locks - 1, 0, guides.length - 1).flatMap((place, index) => {
    const before = Math.min(Math.floor(place), guides.length - 2);
    return lock(guides[before], guides[before + 1], place - before, style, (0.5 + index * GOLDEN_RATIO) % 1);
  });
}

/** A ball with coils that twist round it, and the band that ties it. */
function bun(): Face[] {
  const axis = directionOf(BUN.bearing);
  const [centre, turn] = [
    overScalp(axis, BUN.lift),
    new Quaternion().setFromUnitVectors(vector(0, 1, 0), axis),
  ];
  const onBall = (radius: number, polar: number, angle: number): Vector3 =>
    vector().setFromSphericalCoords(radius, polar, angle).applyQuaternion(turn).add(centre);
  const rings = steps(12).map((way) =>
    angles(BUN.coils * COIL.length).map((angle, index) => {
      const crest = COIL[index % COIL.length];
      const radius =
        (BUN.radius + 2.2 * (crest - 1) * ramp(way, 1.1, 0.6)) * lerp(1, 0.84, ramp(way, 0.45, 1));
      return strandVertex(onBall(radius, lerp(2.5, 0.001, way), angle + BUN.twist * way), way, crest);
    }),
  );
  const band = sweep({
    segments: 24,
    sides: 8,
    section: (way) => ({
      centre: onBall(BUN.radius, 1.95, (way + 0.5) * TURN),
      facing: axis,
      halfWidth: 7,
      halfDepth: 8,
    }),
    vertex: (position) => ({ position, colour: COLOURS.accent, binding: ON_HEAD }),
  });
  return [...tube(rings), ...band];
}

const FRINGE_EDGE = FRINGE_GUIDES.flatMap(({ path }) =>
  new CatmullRomCurve3(path.map(directionOf))
    .getPoints(40)
    .map((direction) => overScalp(direction.normalize(), 0)),
);

/** How deep in the shadow of the fringe a point of the skin is, 0 to 1. */
export function fringeShadow(point: Vector3): number {
  return ramp(Math.min(...FRINGE_EDGE.map((edge) => edge.distanceTo(point))), 34, 6);
}

/** The whole hairstyle. */
export function hair(): Part[] {
  return [
    {
      name: 'hair',
      material: MATERIALS.hair,
      surface: [...cap(), ...LOCK_GROUPS.flatMap(locksOf), ...bun()],
    },
  ];
}

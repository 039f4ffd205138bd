// The left eye's lids, as rings of skin that close in on its opening, and the lashes on their edge.
import type { Vector3 } from 'three';
import { angles, lerp, ramp, spline, vector } from '../geometry/maths.js';
import { sweep } from '../geometry/strand.js';
import { type Face, type Row, type Vertex, tube } from '../geometry/surface.js';
import { COLOURS, painted } from '../palette.js';
import { complexion } from './skin.js';
import { ON_HEAD, type Skull } from './skull.js';

/** The opening, about the eyeball's centre. `tilt` lifts the outer corner and `drop` lowers both. */
const OPENING = { halfWidth: 22.5, above: 16.5, below: 12, tilt: 1.4, drop: 3, outward: 2.2 } as const;

/** The lower lid is set back, so that the upper one closes over it. */
const LOWER_LID_INSET = 1.5;

/** From the lid's edge to where the socket begins. */
const BREADTH = { aside: 8.4, above: 14, below: 8.4 } as const;

/** From the window's frame (`out` 1) to the lid's edge (0), then back to the eyeball. */
const RINGS: readonly { out: number; grip: number; sunk: number; shade: number }[] = [
  { out: 0.83, grip: 0.03, sunk: 0, shade: 0.05 },
  { out: 0.62, grip: 0.1, sunk: 0, shade: 0.15 },
  { out: 0.48, grip: 0.24, sunk: 0, shade: 0.7 },
  { out: 0.34, grip: 0.46, sunk: 0, shade: 0.3 },
  { out: 0.2, grip: 0.72, sunk: 0, shade: 0.3 },
  { out: 0.08, grip: 0.93, sunk: 0, shade: 0.35 },
  { out: 0, grip: 1, sunk: 0.6, shade: 0.7 },
  { out: -0.02, grip: 1, sunk: 7, shade: 1 },
];

/** Half-widths, from the inner corner. */
const LASH_LINE = [0.3, 0.9, 1.2, 1.5, 1.8, 2.1, 2.3, 2.3, 1.9, 0.2];
const CURLS = [
  { angle: 0.25, length: 8 },
  { angle: 0.6, length: 8 },
] as const;
const FORWARD = vector(0.2, 0, 1);

/** A point of a lash: where on the lid it grows, and where it is from there. */
interface Stop {
  readonly angle: number;
  readonly offset: Vector3;
  readonly grip: number;
}

/** How far the lid's edge is above the line between the corners, at `angle` from the outer corner. */
export function lidHeight(angle: number): number {
  const rise = Math.sin(angle);
  return rise * (rise > 0 ? OPENING.above : OPENING.below) * lerp(0.85, 1, Math.abs(rise));
}

function lidEdge(skull: Skull, angle: number): Vector3 {
  const across = Math.cos(angle);
  const x = skull.eye.x + OPENING.outward + OPENING.halfWidth * across;
  return skull.front(x, skull.eye.y - OPENING.drop + OPENING.tilt * across + lidHeight(angle));
}

/** Fills `frame`, which runs anticlockwise from beside the outer corner. */
export function eyelids(skull: Skull, frame: Row): Face[] {
  const rings = RINGS.map(({ out, grip, sunk, shade }) =>
    angles(frame.length).map((angle, index): Vertex => {
      // The rings stay oval, like a crease, until they are close to the square frame.
      const edge = lidEdge(skull, angle);
      const breadth = angle < Math.PI ? BREADTH.above : BREADTH.below;
      const oval = vector(BREADTH.aside * Math.cos(angle), breadth * Math.sin(angle)).add(edge);
      const { x, y } = edge.lerp(oval.lerp(frame[index].position, out ** 2), out);
      const anchor = skull.front(x, y);
      const upper = ramp(Math.sin(angle), -0.3, 0.3);
      const position = anchor.clone().setZ(anchor.z - sunk - LOWER_LID_INSET * grip ** 2 * (1 - upper));
      const colour = painted(complexion(anchor), [COLOURS.shade, shade * lerp(grip ** 3, 1, upper)]);
      return { position, anchor, colour, binding: ON_HEAD, lid: { angle, grip } };
    }),
  );
  return tube([frame, ...rings]);
}

/** A tapered stroke through the points that `at` gives, each of which follows the lid's edge at an angle. */
function stroke(skull: Skull, halfWidths: readonly number[], at: (way: number) => Stop): Face[] {
  return sweep({
    segments: 3 * (halfWidths.length - 1),
    sides: 6,
    section(way) {
      const { angle, offset } = at(way);
      const halfWidth = spline(halfWidths, way);
      return { centre: lidEdge(skull, angle).add(offset), facing: FORWARD, halfWidth, halfDepth: halfWidth };
    },
    vertex(position, way) {
      const { angle, grip } = at(way);
      return {
        position,
        lid: { angle, grip },
        anchor: lidEdge(skull, angle),
        colour: COLOURS.lash,
        binding: ON_HEAD,
      };
    },
  });
}

/** The line of the upper lid, which thickens outwards, and the lashes that curl from its outer end. */
export function lashes(skull: Skull): Face[] {
  const line = stroke(skull, LASH_LINE, (way) => ({
    angle: lerp(Math.PI + 0.05, -0.12, way),
    offset: vector(0, 0.3 * spline(LASH_LINE, way), 0.5),
    grip: 1,
  }));
  const curls = CURLS.flatMap(({ angle, length }) =>
    stroke(skull, [2, 1.4, 0.05], (way) => ({
      angle,
      offset: vector(Math.cos(angle) * way, 0.1 + 0.55 * way ** 2, 0.1 + 0.2 * way).multiplyScalar(length),
      // The tips travel further than the lid, so that they point down when it is shut.
      grip: 1 + 0.7 * way ** 1.5,
    })),
  );
  return [...line, ...curls];
}

// The left eye's lids, as rings of skin that close in on its opening, and the lashes on their edge.
import type { Vector3 } from 'three';
import { angles, lerp, ramp, spline, vector } from '../geometry/maths.js';
import { sweep } from '../geometry/strand.js';
import { type Face, type Row, type Vertex, tube } from '../geometry/surface.js';
import { COLOURS, painted } from '../palette.js';
import { ON_HEAD, complexion } from './skin.js';
import type { Skull } from './skull.js';

/** The opening, about the eyeball's centre. `tilt` lifts the outer corner and `drop` lowers both. */
const OPENING = { halfWidth: 20.5, above: 14.5, below: 10.5, tilt: 1.6, drop: 2.5, outward: 1 } as const;

/** The lower lid is set back, so that the upper one closes over it. */
const LOWER_LID_INSET = 1.5;

/** From the window's frame (`out` 1) to the lid's edge (0), then back to the eyeball. */
const RINGS: readonly { out: number; grip: number; sunk: number; shade: number }[] = [
  { out: 0.8, grip: 0.03, sunk: 0, shade: 0.05 },
  { out: 0.62, grip: 0.1, sunk: 0, shade: 0.2 },
  { out: 0.48, grip: 0.24, sunk: 0.3, shade: 0.45 },
  { out: 0.34, grip: 0.46, sunk: 0, shade: 0.3 },
  { out: 0.2, grip: 0.72, sunk: 0, shade: 0.3 },
  { out: 0.08, grip: 0.93, sunk: 0, shade: 0.35 },
  { out: 0, grip: 1, sunk: 0.6, shade: 0.7 },
  { out: -0.02, grip: 1, sunk: 7, shade: 1 },
];

/** How far the lid's edge is above the line between the corners, at `angle` from the outer corner. */
export function lidHeight(angle: number): number {
  const rise = Math.sin(angle);
  return rise * (rise > 0 ? OPENING.above : OPENING.below) * lerp(0.72, 1, Math.abs(rise));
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
      const { x, y } = lidEdge(skull, angle).lerp(frame[index].position, out);
      const anchor = skull.front(x, y);
      const upper = ramp(Math.sin(angle), -0.3, 0.3);
      const position = anchor.clone().setZ(anchor.z - sunk - LOWER_LID_INSET * grip * (1 - upper));
      const colour = painted(complexion(anchor), [COLOURS.shade, shade * lerp(grip ** 2, 1, upper)]);
      return { position, anchor, colour, binding: ON_HEAD, lid: { angle, grip } };
    }),
  );
  return tube([frame, ...rings]);
}

/** The line of the upper lashes, which thickens outwards and ends in a flick. */
export function lashes(skull: Skull): Face[] {
  const flickStart = 0.86;
  const angleAt = (way: number): number => Math.PI * Math.max(0, 1 - way / flickStart);
  return sweep({
    segments: 28,
    sides: 6,
    section(way) {
      const flick = Math.max(0, (way - flickStart) / (1 - flickStart));
      const halfWidth = spline([0.2, 0.9, 1.3, 1.6, 1.9, 2.1, 1.7, 0.05], way);
      const edge = lidEdge(skull, angleAt(way));
      const centre = skull.front(edge.x + 5 * flick, edge.y + 0.3 * halfWidth + 3 * flick ** 1.5);
      return { centre, facing: centre.clone().sub(skull.eye).add(vector(0, 0, 30)), halfWidth, halfDepth: halfWidth };
    },
    vertex(position, way) {
      const angle = angleAt(way);
      return { position, anchor: lidEdge(skull, angle), colour: COLOURS.lash, binding: ON_HEAD, lid: { angle, grip: 1 } };
    },
  });
}

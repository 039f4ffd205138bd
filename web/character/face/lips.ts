// The left half of the lips, as rings that close in on their seam, and the lining behind them.
import type { Vector3 } from 'three';
import { bell, lerp, steps, vector } from '../geometry/maths.js';
import { type Face, type Row, type Vertex, sheet } from '../geometry/surface.js';
import { COLOURS, painted } from '../palette.js';
import { complexion } from './skin.js';
import { MOUTH_HEIGHT, ON_HEAD, type Skull } from './skull.js';

/** From the middle of the seam to a corner, at rest. */
export const MOUTH_HALF_WIDTH = 29;

/** Each lip's height, the dip of the upper one's bow, and how far the corners rise and overhang. */
const LIPS = { upper: 6.9, lower: 8.8, bow: 1.4, restingSmile: 5.6, corner: 1.6 } as const;

/** Anchors stay this far off the seam, so that each knows which lip it belongs to. */
const OFF_SEAM = 0.002;

/** The lips overlap by this much behind the seam, so that no light gets through. */
const OVERLAP = 0.35;

/**
 * `out` is the way from the lip's border to the window's frame, and `lip` from the seam to the border.
 * `swell` stands out from the skull where the lip is fullest, and `sunk` goes in all the way round.
 */
const RINGS = [
  { out: 0.72, lip: 1, swell: 0, sunk: 0, red: 0, dark: 0 },
  { out: 0.46, lip: 1, swell: 0.1, sunk: 0, red: 0, dark: 0 },
  { out: 0.24, lip: 1, swell: 0.5, sunk: 0, red: 0, dark: 0 },
  { out: 0.07, lip: 1, swell: 1.3, sunk: 0, red: 0.06, dark: 0 },
  { out: 0, lip: 0.95, swell: 2.2, sunk: 0, red: 0.85, dark: 0 },
  { out: 0, lip: 0.72, swell: 3.4, sunk: 0.1, red: 1, dark: 0 },
  { out: 0, lip: 0.45, swell: 3.8, sunk: 0.3, red: 1, dark: 0 },
  { out: 0, lip: 0.2, swell: 3.2, sunk: 0.7, red: 1, dark: 0.15 },
  { out: 0, lip: 0.05, swell: 2, sunk: 1.3, red: 1, dark: 0.65 },
  { out: 0, lip: 0, swell: 0.4, sunk: 2.2, red: 1, dark: 1 },
];

/** Behind the seam: how far each ring spreads, and its depth. */
const LINING: readonly { spread: number; depth: number }[] = [
  { spread: 0, depth: 1.9 },
  { spread: 0, depth: 6 },
  { spread: 0.7, depth: 18 },
  { spread: 1, depth: 34 },
  { spread: 0.6, depth: 52 },
];
const CAVITY = { wider: 3, halfHeight: 14 } as const;

/** The height of the line between the lips. Beyond the corners it levels off. */
export function seamHeight(x: number): number {
  return MOUTH_HEIGHT + LIPS.restingSmile * 1.5 * Math.tanh(0.8 * Math.abs(x / MOUTH_HALF_WIDTH) ** 2.4);
}

/** The skin at `angle` above the corner, and `lip` of the way from the seam to the lip's border. */
function onLip(skull: Skull, angle: number, lip: number): Vector3 {
  const [x, rise] = [(MOUTH_HALF_WIDTH + LIPS.corner * lip) * Math.cos(angle), Math.sin(angle)];
  const height = rise > 0 ? LIPS.upper - LIPS.bow * bell(x / 8) : LIPS.lower;
  return skull.front(x, seamHeight(x) + rise * (OFF_SEAM + lip * height * lerp(0.55, 1, Math.abs(rise))));
}

const halfTurn = (count: number): number[] => steps(count - 1, -Math.PI / 2, Math.PI / 2);

/** Fills `frame`, which runs from below the mouth, round its corner, to above it. */
export function lips(skull: Skull, frame: Row): Face[] {
  const rings = RINGS.map(({ out, lip, swell, sunk, red, dark }) =>
    halfTurn(frame.length).map((angle, index): Vertex => {
      const { x, y } = onLip(skull, angle, lip).lerp(frame[index].position, out);
      const [anchor, rise] = [skull.front(x, y), Math.sin(angle)];
      const position = vector(0, lip === 0 ? -OVERLAP * rise : 0, swell * rise ** 2 - sunk).add(anchor);
      const crease = bell((x - MOUTH_HALF_WIDTH - 1) / 7, (y - seamHeight(x)) / 6);
      const colour = painted(
        complexion(anchor),
        [COLOURS.lip, red],
        [COLOURS.shade, 0.8 * crease],
        [COLOURS.lipLine, Math.max(dark, 0.7 * crease * red)],
      );
      return { position, anchor, colour, binding: ON_HEAD };
    }),
  );
  return sheet([frame, ...rings]);
}

/** The dark inside of the mouth. It follows the lips. */
export function lining(skull: Skull): Face[] {
  const rings = LINING.map(({ spread, depth }) =>
    halfTurn(22).map((angle): Vertex => {
      const anchor = onLip(skull, angle, 0);
      const offset = vector(CAVITY.wider * Math.cos(angle), CAVITY.halfHeight * Math.sin(angle));
      const position = offset.multiplyScalar(spread).setZ(-depth).add(anchor);
      return { position, anchor, colour: spread > 0 ? COLOURS.throat : COLOURS.lipLine, binding: ON_HEAD };
    }),
  );
  const back = { position: vector(0, MOUTH_HEIGHT, 40), colour: COLOURS.throat, binding: ON_HEAD };
  return sheet([...rings, rings[0].map(() => back)]);
}

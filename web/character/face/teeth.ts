// Two bands of teeth. Single teeth are only hinted at, because drawn in full they look like a grimace.
import { ramp, steps, vector } from '../geometry/maths.js';
import { type Face, type Vertex, bothSides, flipped, sheet } from '../geometry/surface.js';
import { COLOURS, painted } from '../palette.js';
import { type Shapes, leftAndRight, together } from '../part.js';
import { MOUTH_HEIGHT, ON_HEAD, type Skull } from './skull.js';

interface Arch {
  /** The biting edge, above the seam of the lips. */
  readonly edge: number;
  /** From the edge to the gum: upwards, if positive. */
  readonly length: number;
  readonly behindSkin: number;
  readonly halfWidth: number;
  /** The back teeth are higher by this much, to follow a smile. */
  readonly rise: number;
  /** Darkens the edge, so that shut teeth still read as two rows. */
  readonly shade: number;
}

const UPPER: Arch = { edge: -3.2, length: 16, behindSkin: 4.9, halfWidth: 35, rise: 4.5, shade: 0 };
const LOWER: Arch = { edge: -0.8, length: -14, behindSkin: 7.5, halfWidth: 31, rise: 1.5, shade: 0.6 };

const ARCH_DEPTH = 30;

/** A tooth's profile from behind its edge to its gum: the way along its length, and millimetres inwards. */
const PROFILE = [[0.25, 4], [0, 2], [0.02, 0.7], [0.12, 0], [0.55, 0], [1, 2]] as const;

function band(skull: Skull, { edge, length, behindSkin, halfWidth, rise, shade }: Arch): Face[] {
  const front = skull.front(0, MOUTH_HEIGHT).z - behindSkin;
  const rows = PROFILE.map(([along, inward]) =>
    steps(12, 0, Math.PI / 2).map((angle): Vertex => {
      const back = 1 - Math.cos(angle);
      const y = MOUTH_HEIGHT + edge + along * length + rise * Math.tanh(3 * back);
      const z = front - ARCH_DEPTH + (ARCH_DEPTH - inward) * Math.cos(angle);
      return {
        position: vector((halfWidth - inward) * Math.sin(angle), y, z),
        colour: painted(
          COLOURS.teeth,
          [COLOURS.teethShade, ramp(back, 0.1, 0.9)],
          [COLOURS.teethShade, shade * ramp(along, 0.5, 0)],
        ),
        binding: ON_HEAD,
      };
    }),
  );
  return bothSides(length > 0 ? sheet(rows) : flipped(sheet(rows)));
}

/** Pursed lips should frame a dark hole, so the upper teeth move out of sight. */
export const UPPER_TEETH_SHAPES: Shapes = { mouthPucker: () => vector(0, 6, 0) };

/**
 * The lower teeth hide too, and keep out of the way of a smile and of the tongue. On a thrust jaw they rise
 * above the lip, or it would not show from the front.
 */
export function lowerTeethShapes(jaw: Shapes): Shapes {
  return {
    ...jaw,
    mouthPucker: () => vector(0, -8, 0),
    tongueOut: () => vector(0, -8, 0),
    mouthFunnel: () => vector(0, 2.5, 0),
    ...leftAndRight({ mouthSmile: () => vector(0, -1.8, 0) }),
    jawForward: together(jaw.jawForward, () => vector(0, 5, -2)),
  };
}

/** The teeth that stay with the skull. */
export const upperTeeth = (skull: Skull): Face[] => band(skull, UPPER);

/** The teeth that ride on the jaw. */
export const lowerTeeth = (skull: Skull): Face[] => band(skull, LOWER);

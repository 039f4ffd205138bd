// Two bands of teeth. Single teeth are only hinted at, because drawn in full they look like a grimace.
import { bell, ramp, steps, vector } from '../geometry/maths.js';
import { type Face, type Vertex, bothSides, flipped, sheet } from '../geometry/surface.js';
import { COLOURS, painted } from '../palette.js';
import { ON_HEAD } from './skin.js';
import { MOUTH_HEIGHT, type Skull } from './skull.js';

interface Arch {
  /** The biting edge, above the seam of the lips. */
  readonly edge: number;
  /** From the edge to the gum: upwards, if positive. */
  readonly length: number;
  readonly behindSkin: number;
  readonly halfWidth: number;
}

const UPPER: Arch = { edge: -3, length: 16, behindSkin: 5, halfWidth: 31 };
const LOWER: Arch = { edge: -3.5, length: -14, behindSkin: 8.5, halfWidth: 28 };

const ARCH_DEPTH = 30;
const BACK_TEETH_RISE = 5;

/** A tooth's profile from behind its edge to its gum: the way along its length, and millimetres inwards. */
const PROFILE = [[0.25, 4], [0, 2], [0.02, 0.7], [0.12, 0], [0.55, 0], [1, 2]] as const;

function band(skull: Skull, { edge, length, behindSkin, halfWidth }: Arch): Face[] {
  const front = skull.front(0, MOUTH_HEIGHT).z - behindSkin;
  const rows = PROFILE.map(([along, inward]) =>
    steps(12, 0, Math.PI / 2).map((angle): Vertex => {
      const back = 1 - Math.cos(angle);
      const y = MOUTH_HEIGHT + edge + along * length + BACK_TEETH_RISE * (1 - bell(back));
      const z = front - ARCH_DEPTH + (ARCH_DEPTH - inward) * Math.cos(angle);
      return {
        position: vector((halfWidth - inward) * Math.sin(angle), y, z),
        colour: painted(COLOURS.teeth, [COLOURS.teethShade, ramp(back, 0.05, 0.8)]),
        binding: ON_HEAD,
      };
    }),
  );
  return bothSides(length > 0 ? sheet(rows) : flipped(sheet(rows)));
}

/** The teeth that stay with the skull. */
export const upperTeeth = (skull: Skull): Face[] => band(skull, UPPER);

/** The teeth that ride on the jaw. */
export const lowerTeeth = (skull: Skull): Face[] => band(skull, LOWER);

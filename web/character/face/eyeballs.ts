// The left eyeball, painted ring by ring, and its catchlight.
import type { Color, Vector3 } from 'three';
import { angles, radians, ramp, vector } from '../geometry/maths.js';
import { type Binding, type Face, type Vertex, tube } from '../geometry/surface.js';
import { COLOURS, painted } from '../palette.js';
import { EYEBALL_RADIUS } from './skull.js';

const SIDES = 28;

/** From the back to the pupil: degrees from the line of sight, colour, and how much light pools below. */
const RINGS: readonly (readonly [number, Color, number])[] = [
  [125, COLOURS.scleraShade, 0],
  [100, COLOURS.scleraShade, 0],
  [80, COLOURS.scleraShade, 0],
  [64, COLOURS.scleraShade, 0],
  [50, COLOURS.sclera, 0],
  [38, COLOURS.sclera, 0],
  [29.4, COLOURS.sclera, 0],
  [28.2, COLOURS.irisRim, 0],
  [26.3, COLOURS.irisRim, 0.05],
  [23.5, COLOURS.iris, 0.85],
  [18.5, COLOURS.iris, 0.6],
  [16, COLOURS.iris, 0.1],
  [15, COLOURS.pupil, 0],
  [7, COLOURS.pupil, 0],
];

const CATCHLIGHT = { direction: vector(0.19, 0.15, 1).normalize(), degrees: 5.6, lift: 0.25 } as const;

function onSphere(degrees: number, angle: number, radius: number): Vector3 {
  const spread = Math.sin(radians(degrees));
  return vector(spread * Math.cos(angle), spread * Math.sin(angle), Math.cos(radians(degrees))).setLength(
    radius,
  );
}

/** An eyeball about `centre`, looking straight ahead. */
export function eyeball(centre: Vector3, binding: Binding): Face[] {
  const rings = RINGS.map(([degrees, base, pooling]) =>
    angles(SIDES).map((angle): Vertex => {
      const offset = onSphere(degrees, angle, EYEBALL_RADIUS);
      const colour = painted(base, [COLOURS.irisGlow, pooling * ramp(Math.sin(angle), 0.4, -1)]);
      const lidShadow = 0.3 * ramp(offset.y, 0, 14);
      return { position: offset.add(centre), colour: colour.multiplyScalar(1 - lidShadow), binding };
    }),
  );
  const middle = { position: vector(0, 0, EYEBALL_RADIUS).add(centre), colour: COLOURS.pupil, binding };
  return tube([...rings, Array<Vertex>(SIDES).fill(middle)]);
}

/** A bright spot that keeps the eye alive under any lighting. It is on the same side in both eyes. */
export function catchlight(centre: Vector3, binding: Binding): Face[] {
  const { direction, degrees, lift } = CATCHLIGHT;
  const spot = (offset: Vector3): Vertex => ({
    position: offset
      .add(direction)
      .setLength(EYEBALL_RADIUS + lift)
      .add(centre),
    colour: COLOURS.sclera,
    binding,
  });
  const rim = angles(SIDES / 2).map((angle) => spot(onSphere(degrees, angle, 1).setZ(0)));
  return tube([rim, Array<Vertex>(rim.length).fill(spot(vector()))]);
}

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
  [28.6, COLOURS.sclera, 0],
  [27.4, COLOURS.irisRim, 0],
  [25.5, COLOURS.irisRim, 0.05],
  [22.5, COLOURS.iris, 0.85],
  [17.5, COLOURS.iris, 0.6],
  [14.8, COLOURS.iris, 0.1],
  [13.8, COLOURS.pupil, 0],
  [7, COLOURS.pupil, 0],
];

const CATCHLIGHT = { direction: vector(0.17, 0.17, 1).normalize(), degrees: 5.6, lift: 0.25 } as const;

function onSphere(degrees: number, angle: number, radius: number): Vector3 {
  const spread = Math.sin(radians(degrees));
  return vector(spread * Math.cos(angle), spread * Math.sin(angle), Math.cos(radians(degrees))).setLength(radius);
}

/** An eyeball about `centre`, looking straight ahead. */
export function eyeball(centre: Vector3, binding: Binding): Face[] {
  const rings = RINGS.map(([degrees, base, pooling]) =>
    angles(SIDES).map((angle): Vertex => ({
      position: onSphere(degrees, angle, EYEBALL_RADIUS).add(centre),
      colour: painted(base, [COLOURS.irisGlow, pooling * ramp(Math.sin(angle), 0.4, -1)]),
      binding,
    })),
  );
  const middle = { position: vector(0, 0, EYEBALL_RADIUS).add(centre), colour: COLOURS.pupil, binding };
  return tube([...rings, Array<Vertex>(SIDES).fill(middle)]);
}

/** A bright spot that keeps the eye alive under any lighting. It is on the same side in both eyes. */
export function catchlight(centre: Vector3, binding: Binding): Face[] {
  const { direction, degrees, lift } = CATCHLIGHT;
  const spot = (offset: Vector3): Vertex => ({
    position: offset.add(direction).setLength(EYEBALL_RADIUS + lift).add(centre),
    colour: COLOURS.sclera,
    binding,
  });
  const rim = angles(SIDES / 2).map((angle) => spot(onSphere(degrees, angle, 1).setZ(0)));
  return tube([rim, Array<Vertex>(rim.length).fill(spot(vector()))]);
}

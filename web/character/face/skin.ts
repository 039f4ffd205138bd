// The complexion, shared by every patch of the head's skin.
import type { Color, Vector3 } from 'three';
import { bell, ramp } from '../geometry/maths.js';
import type { Vertex } from '../geometry/surface.js';
import { COLOURS, painted } from '../palette.js';
import { NOSE_HEIGHT, ON_HEAD } from './skull.js';

/** The colour of the left half of the head at a point. */
export function complexion({ x, y, z }: Vector3): Color {
  const front = ramp(z, 20, 60);
  return painted(
    COLOURS.skin,
    [COLOURS.blush, 0.6 * front * bell((x - 58) / 42, (y - 1568) / 32)],
    [COLOURS.blush, 0.45 * front * bell(x / 22, (y - NOSE_HEIGHT) / 20)],
    [COLOURS.shade, 0.2 * front * bell(x / 26, (y - NOSE_HEIGHT + 10) / 7)],
    [COLOURS.nostril, 0.8 * front * bell((x - 8) / 6, (y - NOSE_HEIGHT + 7.5) / 3.6)],
  );
}

/** A vertex of plain skin. */
export const skinAt = (position: Vector3): Vertex => ({
  position,
  colour: complexion(position),
  binding: ON_HEAD,
});

// The complexion, shared by every patch of the head's skin.
import type { Color, Vector3 } from 'three';
import { bell, ramp } from '../geometry/maths.js';
import type { Binding, Vertex } from '../geometry/surface.js';
import { COLOURS, painted } from '../palette.js';
import { NOSE_HEIGHT } from './skull.js';

export const ON_HEAD: Binding = { head: 1 };

/** The colour of the left half of the head at a point. */
export function complexion({ x, y, z }: Vector3): Color {
  const front = ramp(z, 20, 60);
  return painted(
    COLOURS.skin,
    [COLOURS.blush, 0.6 * front * bell((x - 56) / 38, (y - 1584) / 30)],
    [COLOURS.blush, 0.45 * front * bell(x / 22, (y - NOSE_HEIGHT) / 20)],
    [COLOURS.shade, 0.4 * front * bell(x / 26, (y - NOSE_HEIGHT + 10) / 7)],
    [COLOURS.nostril, 0.9 * front * bell((x - 8.5) / 6.5, (y - NOSE_HEIGHT + 8) / 3.8)],
  );
}

/** A vertex of plain skin. */
export const skinAt = (position: Vector3): Vertex => ({ position, colour: complexion(position), binding: ON_HEAD });

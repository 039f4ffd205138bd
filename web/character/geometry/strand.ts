// Tapered tubes along a path: locks of hair, brows, lashes and the tongue.
import type { Vector3 } from 'three';
import { angles, steps } from './maths.js';
import { type Face, type Vertex, tube } from './surface.js';

export interface Section {
  readonly centre: Vector3;
  /** Roughly the way that the strand's broad side faces. */
  readonly facing: Vector3;
  readonly halfWidth: number;
  readonly halfDepth: number;
}

export interface Strand {
  readonly segments: number;
  readonly sides: number;
  /** The cross-section at `way`, from 0 to 1. */
  section(way: number): Section;
  /** `crest` runs from 1 in the middle of the broad side to -1 behind it. */
  vertex(position: Vector3, way: number, crest: number): Vertex;
}

/** The strand's surface. Its ends are open, so they should taper or be buried. */
export function sweep(strand: Strand): Face[] {
  const ways = steps(strand.segments);
  const sections = ways.map((way) => strand.section(way));
  const rings = sections.map(({ centre, facing, halfWidth, halfDepth }, index) => {
    const [before, after] = [sections[index - 1] ?? sections[0], sections[index + 1] ?? sections[index]];
    const forward = after.centre.clone().sub(before.centre).normalize();
    const across = forward.clone().cross(facing).normalize();
    const outward = across.clone().cross(forward);
    return angles(strand.sides).map((angle) => {
      const position = centre.clone().addScaledVector(outward, halfDepth * Math.cos(angle));
      position.addScaledVector(across, halfWidth * Math.sin(angle));
      return strand.vertex(position, ways[index], Math.cos(angle));
    });
  });
  return tube(rings);
}

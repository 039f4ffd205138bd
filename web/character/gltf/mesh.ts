// Turns a part into a glTF mesh: triangles, skinning and sparse morph targets.
import type { Vector3 } from 'three';
import { type Binding, type Vertex, normalsOf, verticesOf } from '../geometry/surface.js';
import type { Part, Shape } from '../part.js';
import { MILLIMETRES_PER_METRE, type Rig, jointIndex } from '../rig.js';
import type { Binary } from './binary.js';

const JOINTS_PER_VERTEX = 4;
const [FULL_BYTE, FULL_SHORT] = [0xff, 0xffff];

/** Changes too small to see are left out of morph targets. */
const LEAST_SHIFT_MILLIMETRES = 0.1;
const LEAST_TURN_RADIANS = 0.025;

interface Indexed {
  readonly vertices: Vertex[];
  readonly faces: number[][];
  readonly normals: Vector3[];
}

function indexed({ name, surface }: Part): Indexed {
  const vertices = verticesOf(surface);
  if (vertices.length >= FULL_SHORT) throw new Error(`${name} has too many vertices for 16-bit indices`);
  const indices = new Map(vertices.map((vertex, index) => [vertex, index]));
  const faces = surface.map((face) => face.map((vertex) => indices.get(vertex) ?? 0));
  return {
    vertices,
    faces,
    normals: normalsOf(
      vertices.map(({ position }) => position),
      faces,
    ),
  };
}

function floats(vectors: readonly Vector3[], divisor = 1): Float32Array {
  return Float32Array.from(vectors.flatMap(({ x, y, z }) => [x / divisor, y / divisor, z / divisor]));
}

const triangles = (face: number[]): number[] =>
  face.slice(2).flatMap((last, at) => [face[0], face[at + 1], last]);

/** The strongest joints of a binding, with shares in bytes that add up to exactly one. */
function influences(rig: Rig, binding: Binding): { joint: number; share: number }[] {
  const strongest = Object.entries(binding)
    .sort((a, b) => b[1] - a[1])
    .slice(0, JOINTS_PER_VERTEX);
  const total = strongest.reduce((sum, [, share]) => sum + share, 0);
  const shares = strongest.map(([, share]) => Math.round((FULL_BYTE * share) / total));
  shares[0] += FULL_BYTE - shares.reduce((sum, share) => sum + share);
  return Array.from({ length: JOINTS_PER_VERTEX }, (_, slot) =>
    shares[slot]
      ? { joint: jointIndex(rig, strongest[slot][0]), share: shares[slot] }
      : { joint: 0, share: 0 },
  );
}

function attributes(binary: Binary, rig: Rig, { vertices, normals }: Indexed): object {
  const positions = floats(
    vertices.map(({ position }) => position),
    MILLIMETRES_PER_METRE,
  );
  const colours = vertices.flatMap(({ colour: { r, g, b } }) => [r, g, b, 1]);
  const held = vertices.flatMap(({ binding }) => influences(rig, binding));
  return {
    POSITION: binary.dense(positions, 'VEC3', 'vertices'),
    NORMAL: binary.dense(floats(normals), 'VEC3', 'vertices'),
    COLOR_0: binary.dense(
      Uint8Array.from(colours, (level) => Math.round(level * FULL_BYTE)),
      'VEC4',
      'vertices',
      true,
    ),
    JOINTS_0: binary.dense(
      Uint8Array.from(held, ({ joint }) => joint),
      'VEC4',
      'vertices',
    ),
    WEIGHTS_0: binary.dense(
      Uint8Array.from(held, ({ share }) => share),
      'VEC4',
      'vertices',
      true,
    ),
  };
}

function changes(binary: Binary, vectors: Vector3[], least: number, divisor = 1): number {
  const kept = [...vectors.keys()].filter((index) => vectors[index].length() > least);
  return binary.sparse(
    vectors.length,
    Uint16Array.from(kept),
    floats(
      kept.map((at) => vectors[at]),
      divisor,
    ),
  );
}

/** Nothing, if the shape leaves this mesh alone. */
function morphTarget(
  binary: Binary,
  { vertices, faces, normals }: Indexed,
  shape: Shape,
): object | undefined {
  const shifts = vertices.map(shape);
  if (shifts.every((shift) => shift.length() <= LEAST_SHIFT_MILLIMETRES)) return undefined;
  const moved = vertices.map(({ position }, index) => position.clone().add(shifts[index]));
  const turns = normalsOf(moved, faces).map((normal, index) => normal.sub(normals[index]));
  return {
    POSITION: changes(binary, shifts, LEAST_SHIFT_MILLIMETRES, MILLIMETRES_PER_METRE),
    NORMAL: changes(binary, turns, LEAST_TURN_RADIANS),
  };
}

/** Stores the part's arrays in `binary`, and returns its entry for the document's `meshes`. */
export function writeMesh(binary: Binary, rig: Rig, part: Part, material: number): object {
  const mesh = indexed(part);
  const morphs = rig.weights.flatMap((name) => {
    const shape = part.shapes?.[name];
    const target = shape && morphTarget(binary, mesh, shape);
    return target ? [{ name, target }] : [];
  });
  const primitive = {
    attributes: attributes(binary, rig, mesh),
    indices: binary.dense(Uint16Array.from(mesh.faces.flatMap(triangles)), 'SCALAR', 'indices'),
    material,
  };
  if (morphs.length === 0) return { name: part.name, primitives: [primitive] };
  return {
    name: part.name,
    primitives: [{ ...primitive, targets: morphs.map(({ target }) => target) }],
    extras: { targetNames: morphs.map(({ name }) => name) },
  };
}

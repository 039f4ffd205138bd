// Catmull-Clark subdivision, which rounds a coarse cage and blends its colours and bindings as it goes.
import { type Face, type Surface, type Vertex, average, verticesOf } from './surface.js';

/** Subdivision shrinks a ring of eight vertices to a circle of this share of its radius. */
export const OCTAGON_SHRINKAGE = 0.902;

/** For each neighbour of a vertex, the centres of the faces along the edge to it. */
type Fan = Map<Vertex, Vertex[]>;

function remembered<Key, Value>(memory: Map<Key, Value>, key: Key, make: () => Value): Value {
  const value = memory.get(key) ?? make();
  memory.set(key, value);
  return value;
}

function relaxed(vertex: Vertex, fan: Fan): Vertex {
  const border = [...fan].filter(([, centres]) => centres.length === 1).map(([neighbour]) => neighbour);
  if (border.length > 0) return average([vertex, average(border)], [3, 1]);
  const around = [average([...fan.keys()]), average([...fan.values()].flat())];
  return average([vertex, ...around], [fan.size - 2, 1, 1]);
}

function subdivideOnce(cage: Surface): Face[] {
  const centres = cage.map((face) => average(face));
  const fans = new Map<Vertex, Fan>();
  const fanOf = (vertex: Vertex): Fan => remembered(fans, vertex, (): Fan => new Map());
  cage.forEach((face, index) => {
    face.forEach((from, corner) => {
      const to = face[(corner + 1) % face.length];
      const beside = remembered(fanOf(from), to, (): Vertex[] => []);
      beside.push(centres[index]);
      fanOf(to).set(from, beside);
    });
  });
  const middles = new Map<Vertex[], Vertex>();
  const middleOf = (from: Vertex, to: Vertex): Vertex => {
    const beside = fanOf(from).get(to) ?? [];
    return remembered(middles, beside, () => average([from, to, ...(beside.length > 1 ? beside : [])]));
  };
  const corners = new Map(verticesOf(cage).map((vertex) => [vertex, relaxed(vertex, fanOf(vertex))]));
  return cage.flatMap((face, index) =>
    face.map((vertex, corner) => [
      corners.get(vertex) ?? vertex,
      middleOf(vertex, face[(corner + 1) % face.length]),
      centres[index],
      middleOf(vertex, face[(corner + face.length - 1) % face.length]),
    ]),
  );
}

/** Rounds `cage`. Each level has four times the faces of the last. */
export function subdivided(cage: Surface, levels: number): Surface {
  return levels === 0 ? cage : subdivided(subdivideOnce(cage), levels - 1);
}

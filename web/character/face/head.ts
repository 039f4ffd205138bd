// The head's skin: a grid over the skull, with windows cut where rings of their own make the features.
import { radians, steps, vector } from '../geometry/maths.js';
import { type Face, type Row, type Vertex, bothSides, recoloured, sheet } from '../geometry/surface.js';
import { COLOURS, painted } from '../palette.js';
import { ear } from './ears.js';
import { eyelids } from './eyelids.js';
import { fringeShadow } from './hair.js';
import { lips } from './lips.js';
import { skinAt } from './skin.js';
import { EGG, type Skull, coreDepth } from './skull.js';

/** Grid lines as runs of [where the run ends, how many cells it has], closer where the face has detail. */
type Runs = readonly (readonly [number, number])[];

const AZIMUTH_DEGREES: Runs = [[8, 6], [13, 3], [33, 7], [49, 4], [84, 6], [95, 4], [180, 5]];
const HEIGHTS: Runs = [
  [1487.5, 1], [1489, 1], [1495, 2], [1516, 5], [1556, 10], [1582, 13], [1589, 2], [1643, 12], [1727, 11],
  [1750, 2], [EGG.crown, 1],
];

interface Window {
  readonly degrees: readonly [number, number];
  readonly heights: readonly [number, number];
  /** Fills the window, given its frame: anticlockwise from the bottom corner nearest the nose. */
  fill(skull: Skull, frame: Frame): Face[];
}

/** The four sides of a window, anticlockwise. Each lacks its last corner, which begins the next. */
interface Frame {
  readonly bottom: Row;
  readonly outer: Row;
  readonly top: Row;
  readonly inner: Row;
}

/** The whole frame, from the middle of its outer side. */
function loopOf({ bottom, outer, top, inner }: Frame): Row {
  const middle = Math.floor(outer.length / 2);
  return [...outer.slice(middle), ...top, ...inner, ...bottom, ...outer.slice(0, middle)];
}

const WINDOWS: readonly Window[] = [
  {
    degrees: [0, 33],
    heights: [1516, 1556],
    fill: (skull, { bottom, outer, top, inner }) => lips(skull, [...bottom, ...outer, ...top, inner[0]]),
  },
  { degrees: [8, 49], heights: [1589, 1643], fill: (skull, frame) => eyelids(skull, loopOf(frame)) },
  { degrees: [84, 95], heights: [1582, 1612], fill: (_, frame) => ear(loopOf(frame)) },
];

function gridLines(start: number, runs: Runs): number[] {
  const lines = [start];
  for (const [end, cells] of runs) lines.push(...steps(cells, lines[lines.length - 1], end).slice(1));
  return lines;
}

function nearest(lines: readonly number[], value: number): number {
  const distances = lines.map((line) => Math.abs(line - value));
  return distances.indexOf(Math.min(...distances));
}

function frameOf(block: readonly Row[]): Frame {
  const last = block.length - 1;
  return {
    bottom: block[0].slice(0, -1),
    outer: block.slice(0, -1).map((row) => row[row.length - 1]),
    top: block[last].slice(1).reverse(),
    inner: block
      .slice(1)
      .map((row) => row[0])
      .reverse(),
  };
}

/** One connected surface, open only behind the lids and the lips. */
export function headSkin(skull: Skull): Face[] {
  const degrees = gridLines(0, AZIMUTH_DEGREES);
  const heights = gridLines(EGG.chin, HEIGHTS);
  const grid = heights.map((y, row): Vertex[] => {
    const pole = row % (heights.length - 1) === 0 ? skinAt(vector(0, y, coreDepth(y))) : undefined;
    return degrees.map((azimuth) => pole ?? skinAt(skull.around(radians(azimuth), y)));
  });
  let faces = sheet(grid);
  for (const window of WINDOWS) {
    const [inner, outer] = window.degrees.map((azimuth) => nearest(degrees, azimuth));
    const [bottom, top] = window.heights.map((y) => nearest(heights, y));
    const block = grid.slice(bottom, top + 1).map((row) => row.slice(inner, outer + 1));
    const cut = new Set(block.flat());
    faces = faces.filter((face) => !face.every((vertex) => cut.has(vertex)));
    faces.push(...window.fill(skull, frameOf(block)));
  }
  const whole = bothSides(faces);
  return recoloured(whole, ({ colour, position }) =>
    painted(colour, [COLOURS.shade, 0.6 * fringeShadow(position)]),
  );
}

// What the command asks its page to draw.
import type { Pose } from '../src/index.js';

/** Degrees round to the character's left. The right hand is the one that moves, so we go to the right. */
export const VIEWS = { front: 0, 'three-quarter': -40, side: -90, left: 90, back: 180 };

/** A measured shot; `hand`, which follows the right hand; or `touch`, the closest shot with that hand in. */
export const SHOTS = ['features', 'face', 'bust', 'body', 'full', 'hand', 'touch'] as const;

/** One labelled picture. */
export interface Cell {
  label: string;
  pose: Pose;
}

/** One PNG. */
export interface Sheet {
  title: string;
  cells: Cell[];
  shot: (typeof SHOTS)[number];
  view: keyof typeof VIEWS;
  columns: number;
  cellPixels: number;
}

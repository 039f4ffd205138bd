// The skeleton and the weight names, from the daemon's `rig` message.
import type { Vector3 } from 'three';
import { type Triple, vector } from './geometry/maths.js';

export const MILLIMETRES_PER_METRE = 1000;

export interface Joint {
  readonly name: string;
  readonly parent: string | null;
  readonly position: Vector3;
}

export interface Rig {
  readonly weights: readonly string[];
  readonly joints: readonly Joint[];
}

interface RigMessage {
  readonly type?: string;
  readonly weights: string[];
  readonly joints: { name: string; parent: string | null; position: Triple }[];
}

/** Reads the first line of `text`, and converts it to millimetres. Throws if it is not a `rig` message. */
export function parseRig(text: string): Rig {
  const message = JSON.parse(text.split('\n')[0] || '{}') as RigMessage;
  if (message.type !== 'rig') throw new Error("expected the daemon's rig message on standard input");
  const joints = message.joints.map(({ name, parent, position }) => ({
    name,
    parent,
    position: vector(...position).multiplyScalar(MILLIMETRES_PER_METRE),
  }));
  return { weights: message.weights, joints };
}

/** A joint's place in the rig's order. Throws if there is no such joint. */
export function jointIndex(rig: Rig, name: string): number {
  const index = rig.joints.findIndex((joint) => joint.name === name);
  if (index < 0) throw new Error(`the rig has no joint "${name}"`);
  return index;
}

/** A copy of a joint's position in the T-pose. */
export const jointAt = (rig: Rig, name: string): Vector3 =>
  rig.joints[jointIndex(rig, name)].position.clone();

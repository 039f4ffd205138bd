import { Quaternion, Vector3 } from 'three';
import type { Pose, Rig } from '../src/index.js';

/** The pose in which every joint is at its rig position. */
export const T_POSE: Pose = { t: 0, weights: {}, joints: {} };

/** Where each of the rig's joints is in a pose, in metres. */
export function jointPositions(rig: Rig, pose: Pose): Record<string, Vector3> {
  const placed = new Map<string | null, { rest: Vector3; position: Vector3; rotation: Quaternion }>();
  const shift = new Vector3(...(pose.hips ?? []));
  const ground = { rest: new Vector3(), position: shift, rotation: new Quaternion() };
  for (const joint of rig.joints) {
    const parent = placed.get(joint.parent) ?? ground;
    const rest = new Vector3(...joint.position);
    placed.set(joint.name, {
      rest,
      position: rest.clone().sub(parent.rest).applyQuaternion(parent.rotation).add(parent.position),
      rotation: new Quaternion(...(pose.joints[joint.name] ?? [])).premultiply(parent.rotation),
    });
  }
  return Object.fromEntries([...placed].map(([name, { position }]) => [name, position]));
}

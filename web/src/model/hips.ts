import type { Pose, Vector } from '../messages.js';
import type { SceneNode } from './model.js';
import { ZERO, unrotate } from '../pose.js';

// A model may be bound again while it is posed.
const restingPlaces = new WeakMap<SceneNode, Vector>();

/** From `scene` down to the node's parent. */
function ancestorsOf({ parent }: SceneNode, scene: SceneNode): SceneNode[] {
  if (!parent) return [];
  return parent === scene ? [scene] : [...ancestorsOf(parent, scene), parent];
}

function intoSpaceOf(offset: Vector, { quaternion, scale }: SceneNode): Vector {
  const [x, y, z] = unrotate(offset, [quaternion.x, quaternion.y, quaternion.z, quaternion.w]);
  return [x / scale.x, y / scale.y, z / scale.z];
}

/**
 * Returns a function that applies a pose's `hips` offset. It moves each root bone: the hips, or in an avatar
 * without hips, the bones that would be their children.
 */
export function bindHips(scene: SceneNode, bones: SceneNode[]): (pose: Pose) => void {
  const roots = bones
    .map((node) => ({ node, ancestors: ancestorsOf(node, scene) }))
    .filter(({ ancestors }) => !ancestors.some((ancestor) => bones.includes(ancestor)));
  for (const { node } of roots) {
    const { x, y, z } = node.position;
    if (!restingPlaces.has(node)) restingPlaces.set(node, [x, y, z]);
  }

  return ({ hips = ZERO }) => {
    for (const { node, ancestors } of roots) {
      const [rest, offset] = [restingPlaces.get(node)!, ancestors.reduce(intoSpaceOf, hips)];
      node.position.set(rest[0] + offset[0], rest[1] + offset[1], rest[2] + offset[2]);
    }
  };
}

// The skeleton stands in a T-pose, but the skin is bound with its arms lowered. Blended skin loses its
// shape as a joint turns from where it was bound, and the arms are seldom raised.
import { Matrix4, type Vector3 } from 'three';
import { radians } from './geometry/maths.js';
import { type Face, type Surface, changed } from './geometry/surface.js';
import { type Joint, type Rig, jointIndex } from './rig.js';

const ARM_DROP = radians(55);

/** Carries a joint, and whatever it holds, from the T-pose to the bind pose. */
export function bindTurn(rig: Rig, { name, parent, position }: Joint): Matrix4 {
  if (!name.endsWith('UpperArm')) {
    return parent ? bindTurn(rig, rig.joints[jointIndex(rig, parent)]) : new Matrix4();
  }
  const turn = new Matrix4().makeRotationZ(-Math.sign(position.x) * ARM_DROP);
  return turn.setPosition(position.clone().sub(position.clone().applyMatrix4(turn)));
}

/** Where a point of the left arm's T-pose is in the bind pose. */
export function lowered(rig: Rig, point: Vector3): Vector3 {
  return point.clone().applyMatrix4(bindTurn(rig, rig.joints[jointIndex(rig, 'leftUpperArm')]));
}

/** The same for a whole surface. */
export const loweredSurface = (rig: Rig, surface: Surface): Face[] =>
  changed(surface, (vertex) => ({ ...vertex, position: lowered(rig, vertex.position) }));

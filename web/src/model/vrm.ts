import type { Pose, Rig } from '../messages.js';
import type { Model } from './model.js';
import { own } from '../pose.js';

interface ExpressionBind {
  applyWeight(weight: number): void;
  clearAppliedWeight(): void;
}

/** The parts of three-vrm's `VRM` that are used. */
interface Vrm {
  expressionManager?: { getExpression(name: string): { binds: readonly ExpressionBind[] } | null };
  nodeConstraintManager?: { update(): void };
  springBoneManager?: { update(seconds: number): void; reset(): void };
  materials?: { update?(seconds: number): void }[];
}

/**
 * What only three-vrm can do: colours and textures that expressions change, constraints, and springs.
 * It stands in for `vrm.update`, which would pose the bones and eyes again and repeat the override rules.
 */
export function bindVrm(model: Model, rig: Rig): (pose: Pose, seconds: number) => void {
  const vrm = (model.userData.vrm ?? {}) as Vrm;
  const materialBinds = Object.entries(rig.expressions ?? {}).flatMap(([weight, expression]) => {
    const binds = vrm.expressionManager?.getExpression(expression)?.binds ?? [];
    return binds.filter((bind) => 'material' in bind).map((bind: ExpressionBind) => ({ weight, bind }));
  });
  let hasBeenPosed = false;

  return (pose, seconds) => {
    for (const { bind } of materialBinds) bind.clearAppliedWeight();
    for (const { bind, weight } of materialBinds) bind.applyWeight(own(pose.weights, weight) ?? 0);
    vrm.nodeConstraintManager?.update();
    if (!hasBeenPosed) {
      // Without this reset, hair would swing in from its position in the file.
      model.scene.updateWorldMatrix(true, true);
      vrm.springBoneManager?.reset();
      hasBeenPosed = true;
    }
    vrm.springBoneManager?.update(seconds);
    for (const material of vrm.materials ?? []) material.update?.(seconds);
  };
}

// Assembles the skeleton and the parts into one GLB.
import { bindTurn } from '../bind-pose.js';
import { vector } from '../geometry/maths.js';
import type { Material } from '../palette.js';
import type { Part } from '../part.js';
import { type Joint, MILLIMETRES_PER_METRE, type Rig, jointAt } from '../rig.js';
import { Binary } from './binary.js';
import { writeMesh } from './mesh.js';

function jointNode(rig: Rig, { name, parent, position }: Joint): object {
  const offset = position.clone().sub(parent ? jointAt(rig, parent) : vector());
  const children = [...rig.joints.keys()].filter((index) => rig.joints[index].parent === name);
  return {
    name,
    translation: offset.divideScalar(MILLIMETRES_PER_METRE).toArray(),
    ...(children.length > 0 && { children }),
  };
}

function inverseBind(rig: Rig, joint: Joint): number[] {
  const turn = bindTurn(rig, joint);
  const position = joint.position.clone().applyMatrix4(turn).divideScalar(MILLIMETRES_PER_METRE);
  return turn.setPosition(position).invert().toArray();
}

function materialEntry({ name, roughness, glow }: Material): object {
  return {
    name,
    pbrMetallicRoughness: { metallicFactor: 0, roughnessFactor: roughness },
    emissiveFactor: glow,
  };
}

/** The bytes of a GLB whose first nodes are the rig's joints, in order, and whose others are the parts. */
export function writeGlb(rig: Rig, parts: readonly Part[]): Buffer {
  const binary = new Binary();
  const materials = [...new Set(parts.map(({ material }) => material))];
  const inverseBinds = rig.joints.flatMap((joint) => inverseBind(rig, joint));
  const inverseBindMatrices = binary.dense(Float32Array.from(inverseBinds), 'MAT4');
  return binary.pack({
    asset: { version: '2.0', generator: 'bmld' },
    scene: 0,
    scenes: [{ nodes: [0, ...parts.map((_, index) => rig.joints.length + index)] }],
    nodes: [
      ...rig.joints.map((joint) => jointNode(rig, joint)),
      ...parts.map(({ name }, mesh) => ({ name, mesh, skin: 0 })),
    ],
    skins: [{ joints: [...rig.joints.keys()], skeleton: 0, inverseBindMatrices }],
    materials: materials.map(materialEntry),
    meshes: parts.map((part) => writeMesh(binary, rig, part, materials.indexOf(part.material))),
  });
}

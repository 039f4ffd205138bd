import { BmldError } from '../error.js';
import { bindHips } from './hips.js';
import type { Joint, Pose, Rig } from '../messages.js';
import { type Model, type SceneNode, subtree } from './model.js';
import { IDENTITY, multiply, own } from '../pose.js';
import { bindVrm } from './vrm.js';

/** Poses a model. `seconds` is the time since the last pose, for a VRM's springs. */
export type Poser = (pose: Pose, seconds?: number) => void;

interface Bone {
  joint: Joint;
  node: SceneNode;
}

interface Primitive {
  mesh: number;
  node: SceneNode;
}

interface MorphDrive {
  name: string;
  influences: number[];
  index: number;
  weight: number;
}

function findBones(model: Model, rig: Rig, nodes: SceneNode[]): Bone[] {
  const definitions = model.parser.json.nodes ?? [];
  return rig.joints.flatMap((joint) => {
    const index = joint.node;
    if (index === undefined) return [];
    if (!nodes[index] || (joint.nodeName && joint.nodeName !== definitions[index].name)) {
      const problem = `the character wears "${rig.avatar.name}", and this model lacks its ${joint.name}`;
      throw new BmldError('mismatch', problem);
    }
    return { joint, node: nodes[index] };
  });
}

function reparent(rig: Rig, nodes: SceneNode[]): void {
  const changes = rig.reparentings ?? [];
  if (changes.some(({ node, parent }) => !nodes[node] || !nodes[parent])) {
    const problem = `the character wears "${rig.avatar.name}", and this model lacks its nodes`;
    throw new BmldError('mismatch', problem);
  }
  for (const { node, parent, position, rotation, scale } of changes) {
    nodes[parent].add(nodes[node]);
    nodes[node].position.set(...position);
    nodes[node].quaternion.set(...rotation);
    nodes[node].scale.set(...scale);
  }
}

/** three.js loads a mesh of several primitives as a group, which also holds the node's own children. */
function findPrimitives(model: Model, nodes: SceneNode[]): Primitive[] {
  const boundary = new Set(nodes);
  return (model.parser.json.nodes ?? []).flatMap(({ mesh }, index) =>
    mesh === undefined ? [] : subtree(nodes[index], boundary).map((node) => ({ mesh, node })),
  );
}

function findDrives(rig: Rig, name: string, { mesh, node }: Primitive): MorphDrive[] {
  const influences = node.morphTargetInfluences ?? [];
  const namesake = { mesh, index: own(node.morphTargetDictionary, name) ?? Infinity, weight: 1 };
  return (own(rig.morphs, name) ?? [namesake])
    .filter((target) => target.mesh === mesh && target.index < influences.length)
    .map(({ index, weight }) => ({ name, influences, index, weight }));
}

function poseBones(bones: Bone[], pose: Pose): void {
  for (const { joint, node } of bones) {
    const turned = multiply(joint.before ?? IDENTITY, pose.joints[joint.name] ?? IDENTITY);
    node.quaternion.set(...multiply(turned, joint.after ?? IDENTITY));
  }
}

function poseMorphs(drives: MorphDrive[], pose: Pose): void {
  for (const { influences, index } of drives) influences[index] = 0;
  for (const { name, influences, index, weight } of drives) {
    influences[index] += weight * (own(pose.weights, name) ?? 0);
  }
}

/**
 * Binds a model to the rig that was made from its file, for poses from anywhere, such as `bmld render`.
 * It sets the transform of `model.scene`, so that the avatar stands on its parent's origin, in metres,
 * facing +Z, and reparents any nodes that the rig lists. Rejects as `mismatch` if the model is some
 * other file.
 */
export async function bind(model: Model, rig: Rig): Promise<Poser> {
  const nodes = await model.parser.getDependencies('node');
  const bones = findBones(model, rig, nodes);
  const primitives = findPrimitives(model, nodes);
  const drives = rig.weights.flatMap((name) => primitives.flatMap((part) => findDrives(rig, name, part)));
  const poseVrm = bindVrm(model, rig);

  reparent(rig, nodes);
  const poseHips = bindHips(model.scene, bones.map(({ node }) => node));
  model.scene.position.set(...rig.avatar.position);
  model.scene.quaternion.set(...rig.avatar.rotation);
  model.scene.scale.setScalar(rig.avatar.scale);
  // three.js works out a skinned mesh's bounds once, and would cull a hand that has left them.
  for (const { node } of primitives) node.frustumCulled = false;

  return (pose, seconds = 0) => {
    poseBones(bones, pose);
    poseHips(pose);
    poseMorphs(drives, pose);
    poseVrm(pose, seconds);
  };
}

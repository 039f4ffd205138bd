// Makes other people's avatars out of the built-in one, by renaming, re-posing and rebuilding it.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import assert from 'node:assert/strict';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { inBuild, render, run } from './support.js';

export const folder = mkdtempSync(join(tmpdir(), 'bmld-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

export function save(name, content) {
  const isBytes = typeof content === 'string' || Buffer.isBuffer(content);
  writeFileSync(join(folder, name), isBytes ? content : JSON.stringify(content));
  return join(folder, name);
}

export const turn = (axis, degrees) =>
  new Quaternion().setFromAxisAngle(new Vector3(...axis).normalize(), (degrees * Math.PI) / 180);

/** Numbers from 0 to 1 that depend only on the seed. */
export const seeded = (seed) => () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;

const localOf = ({ matrix, translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] }) =>
  matrix
    ? new Matrix4().fromArray(matrix)
    : new Matrix4().compose(new Vector3(...translation), new Quaternion(...rotation), new Vector3(...scale));

function setLocal(node, matrix) {
  const parts = [new Vector3(), new Quaternion(), new Vector3()];
  matrix.decompose(...parts);
  [node.translation, node.rotation, node.scale] = parts.map((part) => part.toArray());
}

function hang(nodes, index, parent) {
  for (const node of nodes) node.children &&= node.children.filter((child) => child !== index);
  (nodes[parent].children ??= []).push(index);
}

export class Model {
  constructor(path = inBuild('web/character.glb')) {
    const bytes = readFileSync(path);
    const end = 20 + bytes.readUInt32LE(12);
    this.json = JSON.parse(bytes.subarray(20, end));
    this.binary = Buffer.from(bytes.subarray(end + 8));
    this.originalNames = this.json.nodes.map(({ name }) => name);
  }

  /** A node's index, by its original name. */
  index = (name) => this.originalNames.indexOf(name);
  node = (name) => this.json.nodes[this.index(name)];
  parentOf = (index, nodes = this.json.nodes) => nodes.findIndex(({ children }) => children?.includes(index));

  world(index, nodes = this.json.nodes) {
    return index < 0 ? new Matrix4() : this.world(this.parentOf(index, nodes), nodes).multiply(localOf(nodes[index]));
  }

  glb() {
    const text = Buffer.from(JSON.stringify(this.json));
    const json = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')]);
    const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
    const length = 28 + json.length + this.binary.length;
    return Buffer.concat([
      Buffer.from('glTF'), words(2, length, json.length), Buffer.from('JSON'), json,
      words(this.binary.length), Buffer.from('BIN\0'), this.binary,
    ]);
  }

  save = (name = 'model.glb') => save(name, this.glb());

  /** `naming` gets each joint's index, and its VRM name split into `side` and `part`. */
  renameBones(naming) {
    this.json.nodes.slice(0, 55).forEach((node, index) => {
      const [, side, part] = this.originalNames[index].match(/^(left|right)?(.*)/);
      node.name = naming({ side, part, index });
    });
    return this;
  }

  /** A morph target for which `naming` gives nothing gets a name that means nothing. */
  renameShapes(naming) {
    this.json.meshes.forEach(({ extras }, mesh) => {
      if (extras) extras.targetNames = extras.targetNames.map((name, i) => naming(name, mesh) ?? `x${mesh}_${i}`);
    });
    return this;
  }

  /** Changes the rest pose. The mesh stays bound to the old one, and so follows. */
  pose(name, rotation) {
    const node = this.node(name);
    node.rotation = rotation.clone().multiply(new Quaternion(...(node.rotation ?? [0, 0, 0, 1]))).toArray();
    return this;
  }

  wrap(transform) {
    const [scene] = this.json.scenes;
    scene.nodes = [this.json.nodes.push({ name: 'Armature', children: scene.nodes, ...transform }) - 1];
    return this;
  }

  /** Puts a new node between a joint and its parent, and leaves the joint where it was. */
  insertAbove(name, extra) {
    const index = this.index(name);
    const { children } = this.json.nodes[this.parentOf(index)];
    children[children.indexOf(index)] = this.json.nodes.push({ ...extra, children: [index] }) - 1;
    setLocal(this.node(name), localOf(extra).invert().multiply(localOf(this.node(name))));
    return this;
  }

  /** Hangs a node from another, and leaves it where it was. */
  move(index, parent) {
    const world = this.world(index);
    hang(this.json.nodes, index, parent);
    setLocal(this.json.nodes[index], world.premultiply(this.world(parent).invert()));
    return this;
  }

  /** Adds a bone where a joint is, and returns its index. It gets a skin that no mesh uses. */
  addBone(name, parent, joint) {
    const index = this.json.nodes.push({ name }) - 1;
    setLocal(this.json.nodes[index], this.world(this.index(joint)));
    (this.json.skins[1] ??= { joints: [] }).joints.push(index);
    this.move(index, parent);
    return index;
  }

  #binds() {
    const { skins: [skin], accessors, bufferViews } = this.json;
    const { bufferView, byteOffset = 0 } = accessors[skin.inverseBindMatrices];
    const start = (bufferViews[bufferView].byteOffset ?? 0) + byteOffset;
    return new Float32Array(this.binary.buffer, this.binary.byteOffset + start, 16 * skin.joints.length);
  }

  /** Makes plain, unnamed nodes of the joints that match, and gives their skin to their parents. The hips keep theirs. */
  removeBones(pattern) {
    const { nodes, skins: [{ joints }] } = this.json;
    const binds = this.#binds();
    joints.forEach((index, slot) => {
      if (!pattern.test(this.originalNames[index])) return;
      delete nodes[index].name;
      const parent = this.parentOf(index);
      if (parent < 0) return;
      // The built-in skin lists its joints in the order of their nodes, so the parent's slot is done already.
      joints[slot] = joints[parent];
      binds.copyWithin(16 * slot, 16 * parent, 16 * (parent + 1));
    });
    return this;
  }

  /** Names every node as Blender names a new bone, and takes away a VRM's map of bones. */
  stripNames() {
    this.json.nodes.forEach((node, index) => (node.name = `Bone.${String(index).padStart(3, '0')}`));
    for (const vrm of [this.json.extensions?.VRM, this.json.extensions?.VRMC_vrm]) delete vrm?.humanoid;
    return this;
  }

  /** Gives every bone axes of its own, as riggers' tools do, and binds the mesh to match. */
  scrambleAxes(random) {
    const { nodes, skins: [skin] } = this.json;
    const binds = this.#binds();
    skin.joints.forEach((index, slot) => {
      const axis = [random() - 0.5, random() - 0.5, random() - 0.5];
      const change = new Matrix4().makeRotationFromQuaternion(turn(axis, 360 * random()));
      const undo = change.clone().invert();
      setLocal(nodes[index], localOf(nodes[index]).multiply(change));
      for (const child of nodes[index].children ?? []) setLocal(nodes[child], localOf(nodes[child]).premultiply(undo));
      new Matrix4().fromArray(binds, 16 * slot).premultiply(undo).toArray(binds, 16 * slot);
    });
    return this;
  }

  /** Adds a VRM 1.0 extension, in which each expression binds the morph or morphs that `from` names. */
  asVrm(expressions, lookAt) {
    const humanBones = Object.fromEntries(this.originalNames.slice(0, 55).map((name, node) => [name, { node }]));
    const bindsOf = (shape) => this.json.nodes.flatMap(({ mesh }, node) => {
      const index = this.json.meshes[mesh]?.extras?.targetNames.indexOf(shape) ?? -1;
      return index < 0 ? [] : [{ node, index, weight: 1 }];
    });
    const preset = Object.fromEntries(Object.entries(expressions).map(([name, { from, ...rules }]) =>
      [name, { morphTargetBinds: [from].flat().flatMap(bindsOf), ...rules }]));
    this.json.extensions = { VRMC_vrm: { specVersion: '1.0', humanoid: { humanBones }, expressions: { preset }, lookAt } };
    return this.renameShapes(() => undefined);
  }

  /** Each node's transform in the rig's space, once a client has applied a frame as the rig says to. */
  posed({ joints, avatar, reparentings = [] }, frame) {
    const nodes = structuredClone(this.json.nodes);
    for (const { node, parent, position, rotation, scale } of reparentings) {
      hang(nodes, node, parent);
      Object.assign(nodes[node], { translation: position, rotation, scale });
    }
    for (const { name, node, before, after } of joints.filter((joint) => 'node' in joint)) {
      const rotation = new Quaternion(...(frame.joints[name] ?? [0, 0, 0, 1])).normalize();
      nodes[node].rotation = rotation.premultiply(new Quaternion(...before)).multiply(new Quaternion(...after)).toArray();
    }
    const { position, rotation, scale } = avatar;
    return (index) => localOf({ translation: position, rotation, scale: [scale, scale, scale] })
      .multiply(this.world(index, nodes));
  }
}

/** Where a frame puts each joint, from the rig message alone. */
export function jointsOf(rig, frame) {
  const placed = {};
  for (const { name, parent, position } of rig.joints) {
    const above = placed[parent] ?? { rest: new Vector3(), at: new Vector3(), turn: new Quaternion() };
    const rest = new Vector3(...position);
    placed[name] = {
      rest,
      at: rest.clone().sub(above.rest).applyQuaternion(above.turn).add(above.at),
      turn: above.turn.clone().multiply(new Quaternion(...(frame.joints[name] ?? [0, 0, 0, 1])).normalize()),
    };
  }
  return placed;
}

/** Where a T-pose point that is fixed to a placed joint is now. */
export const carry = ({ rest, at, turn: rotation }, point) =>
  new Vector3(...point).sub(rest).applyQuaternion(rotation).add(at);

export const apart = (a, b) => new Vector3(...a).distanceTo(new Vector3(...b));

export function findings(path, ...flags) {
  const { status, stdout, stderr } = run(['rig', '--json', ...flags, ...(path ? [path] : [])]);
  assert.equal(status, 0, stderr);
  return { ...JSON.parse(stdout), warnings: stderr };
}

/** The rig, and the frames of the first two seconds, ten to a second. */
export function play(path, data, ...flags) {
  const { ofType, status, stderr } = render(data, '--avatar', path, '--no-idle', '--fps', '10', '--duration', '2', ...flags);
  assert.equal(status, 0, stderr);
  return { rig: ofType('rig')[0], frames: ofType('frame') };
}

export const HELD = { attackPeak: 0.8, relax: 2, end: 3 };
export const TOUCH_CHIN = {
  type: 'gesture', ...HELD, locationBodyArm: 'CHIN', handshape: 'FINGER_2', srcFinger: 2, srcLocation: 'TIP',
};

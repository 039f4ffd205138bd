// An avatar's skin as three.js poses it, to tell whether a hand is inside it. It does not use the realizer's volumes.
import { Matrix4, Vector3 } from 'three';
import { carry, findings, jointsOf } from './models.js';
import { exported, load, playerOf, streamed } from './players.js';

const BODY = ['hips', 'spine', 'chest', 'upperChest', 'neck', 'head', 'leftUpperLeg', 'rightUpperLeg'];
const FINGERS = ['Thumb', 'Index', 'Middle', 'Ring', 'Little'];
const ROW_METRES = 0.015;
const AZIMUTHS = 24;

/** The inverse of `carry`. */
const toRest = ({ rest, at, turn }, point) => point.clone().sub(at).applyQuaternion(turn.clone().invert()).add(rest);

/** Calls `visit` with points all over the mesh's triangles, and the bone that moves each most. */
function visitSurface(mesh, visit) {
  const { index, attributes: { position, skinIndex, skinWeight } } = mesh.geometry;
  const corner = (at) => {
    const vertex = index ? index.getX(at) : at;
    const heaviest = [0, 1, 2, 3].reduce((a, b) => (skinWeight.getComponent(vertex, b) > skinWeight.getComponent(vertex, a) ? b : a));
    const point = mesh.applyBoneTransform(vertex, new Vector3().fromBufferAttribute(position, vertex)).applyMatrix4(mesh.matrixWorld);
    return { point, bone: mesh.skeleton.bones[skinIndex.getComponent(vertex, heaviest)] };
  };
  for (let at = 0; at < (index ?? position).count; at += 3) {
    const [a, b, c] = [at, at + 1, at + 2].map(corner);
    for (const [from, to] of [[a, b], [b, c], [c, a]]) {
      const steps = Math.ceil(from.point.distanceTo(to.point) / ROW_METRES);
      for (let step = 0; step < steps; step++) visit(from.point.clone().lerp(to.point, step / steps), (2 * step < steps ? from : to).bone);
    }
  }
}

/** How far the skin of one bone is from an upright axis through its middle, by height and direction. */
class Outline {
  #radii = new Map();

  constructor(points) {
    const middle = (axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
    this.axis = { x: middle('x'), z: middle('z') };
    for (const point of points) {
      const { cell, radius } = this.#locate(point);
      this.#radii.set(cell, Math.max(radius, this.#radii.get(cell) ?? 0));
    }
  }

  #locate({ x, y, z }) {
    const [across, ahead] = [x - this.axis.x, z - this.axis.z];
    const azimuth = Math.floor((Math.atan2(across, ahead) / (2 * Math.PI) + 0.5) * AZIMUTHS) % AZIMUTHS;
    return { cell: Math.floor(y / ROW_METRES) * AZIMUTHS + azimuth, radius: Math.hypot(across, ahead) };
  }

  depth(point) {
    const { cell, radius } = this.#locate(point);
    return (this.#radii.get(cell) ?? -Infinity) - radius;
  }
}

export class Skin {
  /** Measures the avatar in that file, as it stands at rest. */
  static async of(path) {
    const flags = ['--avatar', path, '--no-idle', '--duration', '0.1'];
    const { rig, frames: [frame] } = streamed([], ...flags);
    const joints = jointsOf(rig, frame);
    const { bones, sites } = findings(path);
    const gltf = await load(exported('glb', [], ...flags));
    playerOf(gltf.scene, gltf.animations.at(-1))(0);
    const nodes = Object.fromEntries(await Promise.all(Object.entries(bones).map(async ([name, { node }]) => [name, await gltf.parser.getDependency('node', node)])));
    const place = (name) => nodes[name].getWorldPosition(new Vector3());
    const across = place('leftUpperLeg').sub(place('rightUpperLeg')); // a VRM 0.x faces the other way
    const size = joints.head.at.distanceTo(joints.hips.at) / place('head').distanceTo(place('hips'));
    const toRig = new Matrix4().makeRotationY(across.x < 0 ? Math.PI : 0).scale(new Vector3().setScalar(size));
    toRig.setPosition(joints.hips.at.clone().sub(place('hips').applyMatrix4(toRig)));

    const points = new Map(BODY.filter((name) => nodes[name]).map((name) => [nodes[name], { name, list: [] }]));
    gltf.scene.traverse((mesh) => mesh.isSkinnedMesh && visitSurface(mesh, (point, bone) => {
      points.get(bone)?.list.push(toRest(joints[points.get(bone).name], point.applyMatrix4(toRig)));
    }));
    const outlines = [...points.values()].filter(({ list }) => list.length).map(({ name, list }) => [name, new Outline(list)]);
    return Object.assign(new Skin(), { rig, sites, outlines, fingers: FINGERS.filter((finger) => bones[`left${finger}Proximal`]) });
  }

  /** Points along the middle of the wrist, the palm and the fingers. `joints` is from `jointsOf`. */
  hand(joints, side) {
    const wrist = joints[`${side}Hand`].at;
    return [wrist, ...this.fingers.flatMap((finger) => {
      const [base, last] = ['Proximal', 'Distal'].map((bone) => joints[side + finger + bone]);
      return [base.at.clone().lerp(wrist, 0.5), base.at, base.at.clone().lerp(last.at, 0.5), last.at, carry(last, this.sites[`${side}${finger}Tip`])];
    })];
  }

  /** The metres by which the deepest of the points is under the skin, and which bone's skin that is. */
  deepest(joints, points) {
    let found = { depth: -Infinity };
    for (const [bone, outline] of this.outlines) {
      const { rest, at, turn } = joints[bone];
      const back = turn.clone().invert();
      const local = new Vector3();
      for (const point of points) {
        const depth = outline.depth(local.copy(point).sub(at).applyQuaternion(back).add(rest));
        if (depth > found.depth) found = { depth, bone };
      }
    }
    return found;
  }
}

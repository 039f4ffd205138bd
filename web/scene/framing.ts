// The box that each camera shot must contain. It is measured on the mesh, since avatars' proportions vary.
import { Box3, Mesh, type Object3D, Vector3 } from 'three';
import type { BehaviourOutline, Pose, Poser, Rig } from '../src/index.js';
import { T_POSE, jointPositions } from './skeleton.js';

/** From the closest to the widest. `features` runs from brows to chin, and `body` is the gesture space. */
export type Shot = 'features' | 'face' | 'bust' | 'body' | 'full';

/** The shots that pages offer, from the closest to the widest. */
const OFFERED_SHOTS = ['face', 'body', 'full'] as const;
export type OfferedShot = (typeof OFFERED_SHOTS)[number];

export const isOffered = (name: string): name is OfferedShot => OFFERED_SHOTS.some((shot) => shot === name);

/** The shot that shows each type of behaviour. The other types have nothing to show on the body. */
const SHOTS_BY_TYPE: Record<string, OfferedShot | undefined> = {
  face: 'face',
  blink: 'face',
  gaze: 'face',
  head: 'face',
  speech: 'face',
  gesture: 'body',
  pointing: 'body',
  sign: 'body',
  posture: 'full',
};

/** The closest shot that shows them all, if they show anything. A voice may bring gestures of its own. */
export function shotFor(behaviours: BehaviourOutline[]): OfferedShot | undefined {
  const shots = behaviours.map(({ type, voiced }) => (voiced ? 'body' : SHOTS_BY_TYPE[type]));
  return OFFERED_SHOTS.filter((shot) => shots.includes(shot)).at(-1);
}

// A dense mesh is sampled, since only its bounds are needed.
const MOST_SAMPLES_A_MESH = 4000;
// A vertex is part of the face if the shapes move it by this share of the most that they move any.
const FACIAL_SHARE = 0.08;
const FEATURES_MARGIN = 1.25;
// In widths of the shoulders, for a face on which only the mouth moves.
const LEAST_FEATURES = 0.7;
// The most hair or hat that a shot of the face includes, as a multiple of the `features` box's height.
const MOST_HAIR = 0.4;
const MARGIN = 1.12;
const HAND_MARGIN = 1.7;

function sampleSurface(root: Object3D): Vector3[] {
  const points: Vector3[] = [];
  root.updateWorldMatrix(true, false);
  // Unlike the call above, this one also tells skinned meshes where they now are.
  root.updateMatrixWorld(true);
  root.traverse((mesh) => {
    if (!(mesh instanceof Mesh)) return;
    const { count } = mesh.geometry.attributes.position;
    for (let index = 0; index < count; index += Math.ceil(count / MOST_SAMPLES_A_MESH)) {
      points.push(mesh.localToWorld(mesh.getVertexPosition(index, new Vector3())));
    }
  });
  return points;
}

function cube(centre: Vector3, side: number): Box3 {
  return new Box3().setFromCenterAndSize(centre, new Vector3().setScalar(side));
}

function grown(box: Box3, factor: number): Box3 {
  const size = box.getSize(new Vector3()).multiplyScalar(factor);
  return new Box3().setFromCenterAndSize(box.getCenter(new Vector3()), size);
}

function cubeAround(points: Vector3[], margin: number): Box3 {
  const box = new Box3().setFromPoints(points);
  return cube(box.getCenter(new Vector3()), Math.max(...box.getSize(new Vector3())) * margin);
}

/** The vertices that the weights move. Those of the head bone would include hair and hats. */
function facialPoints(still: Vector3[], grimacing: Vector3[]): Vector3[] {
  const shifts = still.map((point, index) => point.distanceTo(grimacing[index]));
  const most = shifts.reduce((first, second) => Math.max(first, second), 0);
  return still.filter((_, index) => shifts[index] > most * FACIAL_SHARE);
}

/** Measures each shot. It leaves the model in the T-pose. */
export function measureShots(root: Object3D, rig: Rig, pose: Poser): Record<Shot, Box3> {
  pose({ ...T_POSE, weights: Object.fromEntries(rig.weights.map((name) => [name, 1])) });
  const grimacing = sampleSurface(root);
  pose(T_POSE);
  const surface = sampleSurface(root);
  const joints = jointPositions(rig, T_POSE);
  const whole = new Box3().setFromPoints([...surface, ...Object.values(joints)]);
  const arm = joints.leftUpperArm.distanceTo(joints.leftHand);
  const moved = facialPoints(surface, grimacing);
  const head = [joints.neck, joints.head.clone().setY(whole.max.y)];
  const brow = joints.leftEye.clone().setY(joints.leftEye.y + joints.leftEye.x - joints.rightEye.x);
  const features = cubeAround(moved.length > 0 ? [...moved, brow] : head, FEATURES_MARGIN);
  features.union(cube(features.getCenter(new Vector3()), 2 * joints.leftUpperArm.x * LEAST_FEATURES));
  const crown = Math.min(whole.max.y, features.max.y + (features.max.y - features.min.y) * MOST_HAIR);
  const face = grown(features.clone().expandByPoint(features.max.clone().setY(crown)), MARGIN);

  const upTo = (bottom: number, armsAside: number): Box3 => {
    const aside = joints.leftUpperArm.x + arm * armsAside;
    const near = new Vector3(-aside, Math.min(bottom, features.min.y), joints.neck.z - arm / 3);
    return grown(new Box3(near, new Vector3(aside, whole.max.y, joints.neck.z + arm * 0.8)), MARGIN);
  };
  const bust = upTo(joints.leftUpperArm.y - arm * 0.2, 0.1);
  const body = upTo(Math.min(joints.hips.y, joints.leftUpperArm.y - arm) - arm * 0.1, 0.55);
  return { features, face, bust, body, full: upTo(whole.min.y, 0.55) };
}

/** The right hand, wherever the pose has it, at a size that does not change with its shape. */
export function handShot(rig: Rig, pose: Pose): Box3 {
  const [rest, posed] = [jointPositions(rig, T_POSE), jointPositions(rig, pose)];
  return cube(posed.rightMiddleProximal, rest.rightHand.distanceTo(rest.rightMiddleDistal) * HAND_MARGIN);
}

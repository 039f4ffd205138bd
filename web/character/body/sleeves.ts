// The left sleeve of the shirt, rolled up the forearm. It is one surface with the trunk down to the elbow.
// The elbow carries the forearm's whole twist, which would wring a blended sleeve. So the part below it
// is rigid, and begins in a ball that the part above meets at any angle.
import type { Color, Vector3 } from 'three';
import { lowered } from '../bind-pose.js';
import { type Triple, angles, bell, lerp, ramp, steps, vector } from '../geometry/maths.js';
import { OCTAGON_SHRINKAGE } from '../geometry/subdivide.js';
import { type Face, type Row, type Vertex, average, tube } from '../geometry/surface.js';
import { COLOURS } from '../palette.js';
import { type Rig, jointAt } from '../rig.js';
import { onTrunk } from './trunk.js';

const ELBOW_RADIUS = 37;
const SIDES = 32;

/** The vest's band round the armhole: the step out from the rim, the share of the rim's size, the colour. */
const BAND = [
  [1, 1, COLOURS.ribbing],
  [12, 0.97, COLOURS.ribbing],
  [12, 0.93, COLOURS.ribbing],
  [12, 0.92, COLOURS.shirtShade],
] as const;

/** Round the shoulder, from its top towards its front: a point, and the upper arm's share of it. */
const SHOULDER: readonly (readonly [Triple, number])[] = [
  [[193, 1443, -16], 0.45],
  [[192, 1426, 30], 0.42],
  [[186, 1380, 51], 0.32],
  [[182, 1338, 32], 0.17],
  [[180, 1326, -14], 0.14],
  [[182, 1336, -64], 0.17],
  [[186, 1380, -77], 0.32],
  [[192, 1426, -62], 0.42],
];

/** The way along the bone, the radius there, and the colour if it is not the shirt's. */
type Ring = readonly [number, number, Color?];

const UPPER: readonly Ring[] = [[0.24, 50], [0.5, 46], [0.75, 41.5], [0.93, 38], [1, ELBOW_RADIUS]];

/** Fills the shoulder from inside, where a raised arm would flatten it. */
const DELTOID_RADIUS = 38;
const DELTOID: readonly Ring[] = [[0.08, 40], [0.2, 42], [0.32, 43], [0.5, 38]];

const LOWER: readonly Ring[] = [
  ...steps(14, 0.02, 0.32).map((way): Ring => [way, lerp(ELBOW_RADIUS, 40, ramp(way, 0, 0.2))]),
  [0.335, 37, COLOURS.shirtShade],
  [0.33, 41, COLOURS.linen],
  [0.35, 42.5, COLOURS.linen],
  [0.42, 41.5, COLOURS.linen],
  [0.49, 39.5, COLOURS.linen],
  [0.51, 37.5, COLOURS.linen],
  [0.505, 34, COLOURS.shirtShade],
  [0.47, 20, COLOURS.shirtShade],
];

interface Bone {
  readonly joint: string;
  readonly from: Vector3;
  readonly to: Vector3;
  /** How far the cloth stands out from its rings. */
  folds(way: number, angle: number): number;
}

function upperArm(rig: Rig): Bone {
  const joint = 'leftUpperArm';
  return { joint, from: jointAt(rig, joint), to: jointAt(rig, 'leftLowerArm'), folds: () => 0 };
}

/** The cloth bunches above the cuff, in two slanting folds among which the elbow's crease is one more. */
function forearm(rig: Rig): Bone {
  const joint = 'leftLowerArm';
  const folds = (way: number, angle: number): number =>
    2.5 * bell((way - 0.12 - 0.03 * Math.sin(angle)) / 0.09) +
    3 * bell((way - 0.24 + 0.025 * Math.cos(2 * angle)) / 0.08);
  return { joint, from: jointAt(rig, joint), to: jointAt(rig, 'leftHand'), folds };
}

/** Vertices round a bone, from its top towards its front. */
function ringRound(rig: Rig, bone: Bone, sides: number, [way, radius, colour = COLOURS.shirt]: Ring): Row {
  const centre = bone.from.clone().lerp(bone.to, way);
  return angles(sides).map((angle) => {
    const outward = vector(0, Math.cos(angle), Math.sin(angle));
    const point = centre.clone().addScaledVector(outward, radius + bone.folds(way, angle));
    return { position: lowered(rig, point), colour, binding: { [bone.joint]: 1 } };
  });
}

/** A tube that begins in a ball round the bone's joint. */
function rigidSleeve(rig: Rig, bone: Bone, ballRadius: number, rings: readonly Ring[]): Face[] {
  const ball = steps(6, 0.01, Math.PI / 2 - 0.1).map((polar): Ring => [
    (-ballRadius * Math.cos(polar)) / bone.from.distanceTo(bone.to),
    ballRadius * Math.sin(polar),
  ]);
  return tube([...ball, ...rings].map((ring) => ringRound(rig, bone, SIDES, ring)));
}

function armholeBand(armhole: Row): Row[] {
  const centre = average(armhole).position;
  return BAND.map(([outward, size, colour]) =>
    armhole.map(({ position }) => onTrunk(centre.clone().lerp(position, size).add(vector(outward)), colour)),
  );
}

function shoulderVertex([point, arm]: (typeof SHOULDER)[number]): Vertex {
  return {
    position: vector(...point),
    colour: COLOURS.shirt,
    binding: { leftShoulder: 1 - arm, leftUpperArm: arm },
  };
}

/** The cage from the trunk's armhole to the elbow. */
export function upperSleeveCage(rig: Rig, armhole: Row): Face[] {
  const bone = upperArm(rig);
  const arm = UPPER.map(([way, radius]) =>
    ringRound(rig, bone, armhole.length, [way, radius / OCTAGON_SHRINKAGE]),
  );
  return tube([armhole, ...armholeBand(armhole), SHOULDER.map(shoulderVertex), ...arm]);
}

/** The filling of the shoulder, and the sleeve from the elbow to its cuff. */
export function rigidSleeves(rig: Rig): Face[] {
  return [
    ...rigidSleeve(rig, upperArm(rig), DELTOID_RADIUS, DELTOID),
    ...rigidSleeve(rig, forearm(rig), ELBOW_RADIUS, LOWER),
  ];
}

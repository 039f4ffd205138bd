// Writing small signs, and seeing where they take the hands.
import assert from 'node:assert/strict';
import { Quaternion, Vector3 } from 'three';
import { render } from './support.js';

export const FIST = '<handconfig handshape="fist" extfidir="o" palmor="d"/>';
export const AT_CHEST = '<location_bodyarm location="chest" side="right_at"/>';
export const sign = (inner, attributes = '') => `<hamgestural_sign ${attributes}>${inner}</hamgestural_sign>`;
export const manual = (motions, flags = '', posture = FIST + AT_CHEST) =>
  `<sign_manual ${flags.split(' ').filter(Boolean).map((flag) => `${flag}="true"`).join(' ')}>${posture}${motions}</sign_manual>`;
export const sigml = (...signs) => `<sigml>${signs.join('\n')}</sigml>`;
export const UP = '<directedmotion direction="u"/>';
export const repeated = (attributes, motion = UP) => `<rpt_motion ${attributes}>${motion}</rpt_motion>`;

/** Random motions, from a fixed seed. */
export function randomMotions(count) {
  let seed = 1;
  const pick = (...choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
  const way = () => pick('u', 'd', 'l', 'r', 'o', 'i', 'ul', 'dor');
  const motion = (depth) => pick(
    () => `<directedmotion direction="${way()}" ${pick('', 'curve="l"', 'fast="true"', 'halt="true"', 'zigzag_style="wavy"')}/>`,
    () => `<circularmotion axis="${way()}" ${pick('', 'end="r"', 'ellipse_direction="ur"')}/>`,
    () => pick('<fingerplay/>', '<wristmotion motion="twisting"/>', '<crossmotion cross="x"/>', '<nomotion/>'),
    ...(depth ? [
      () => repeated(`repetition="${pick('fromstart', 'tofroto', 'reverse', 'continue', 'manyrandom')}"`, motion(depth - 1)),
      () => ((name) => `<${name}>${motion(depth - 1)}${motion(depth - 1)}</${name}>`)(pick('seq_motion', 'par_motion')),
      () => `<tgt_motion>${motion(depth - 1)}${pick(AT_CHEST, `<handconfig extfidir="${way()}"/>`)}</tgt_motion>`,
    ] : []),
  )();
  return Array.from({ length: count }, () => motion(2));
}

const turnOf = (rotation = [0, 0, 0, 1]) => new Quaternion(...rotation).normalize();
export const degreesBetween = (a, b) => (turnOf(a).angleTo(turnOf(b)) * 180) / Math.PI;

const MAX_DEGREES_A_SECOND = 1500;

/** Asserts that no joint turns faster than a person's can, from one frame to the next. */
export function assertNoJerk(frames) {
  frames.reduce((before, after) => {
    for (const [name, rotation] of Object.entries(after.joints)) {
      const speed = degreesBetween(before.joints[name], rotation) / (after.t - before.t);
      assert.ok(speed <= MAX_DEGREES_A_SECOND, `${name} turns ${speed} degrees a second at ${after.t} s`);
    }
    return after;
  });
}

/** Centimetres: x is the character's left, y up and z out. */
function placeOf(joints, frame, name) {
  const place = new Vector3();
  for (let joint = joints.get(name); joint.parent; joint = joints.get(joint.parent)) {
    place.add(new Vector3(...joint.position)).sub(new Vector3(...joints.get(joint.parent).position));
    place.applyQuaternion(turnOf(frame.joints[joint.parent]));
  }
  return place.multiplyScalar(100);
}

/** Renders at 20 frames a second. `path` is a joint's places, and `held` those after the rise and before the return. */
export function perform(input, ...flags) {
  const result = render(input, '--no-idle', '--fps', '20', ...flags);
  const frames = result.ofType('frame');
  const joints = new Map(result.ofType('rig')[0].joints.map((joint) => [joint.name, joint]));
  const accepted = result.ofType('accepted').at(-1);
  const path = (name) => frames.map((frame) => placeOf(joints, frame, name));
  const held = (name) => path(name).filter((_, index) => frames[index].t >= 0.55 && frames[index].t <= accepted.end - 0.55);
  return { ...result, frames, accepted, path, held };
}

/** How far a path goes along an axis between each turning point and the next, in whole centimetres. */
export function legsOf(places, axis, least = 2) {
  const turns = [places[0][axis]];
  let way = 0;
  for (const { [axis]: value } of places) {
    const step = value - turns.at(-1);
    if (step * way > 0) turns[turns.length - 1] = value;
    else if (Math.abs(step) >= least) [way] = [Math.sign(step), turns.push(value)];
  }
  return turns.slice(1).map((value, index) => Math.round(value - turns[index]));
}

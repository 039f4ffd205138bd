// Plays exported files in three.js, and says how far they are from the frames of the same script.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { VRMCoreLoaderPlugin } from '@pixiv/three-vrm';
import { VRMAnimationLoaderPlugin } from '@pixiv/three-vrm-animation';
import validator from 'gltf-validator';
import { AnimationMixer, LoopOnce, Matrix4, Quaternion, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { folder, jointsOf } from './models.js';
import { jsonLines, run } from './support.js';

/** @typedef {{ t: number, joints: Record<string, number[]>, weights: Record<string, number>, hips?: number[] }} Frame */

/** Frames have four decimals, and a fingertip is ten joints from the hips. */
export const CLOSE = { metres: 0.0005, radians: 0.001, weight: 0.0003 };

const TIMING = { attackPeak: 0.6, relax: 1.2, end: 1.8 };

/** Nothing in it is symmetrical, so that a mirror would show. */
export const SHOW = [
  { type: 'faceEmotion', emotion: 'HAPPINESS', ...TIMING },
  { type: 'faceLexeme', lexeme: 'WINK_LEFT', ...TIMING },
  { type: 'speech', text: 'a o', phT: [0.4, 0.1, 0.4], start: 0.2 },
  { type: 'gaze', target: 'UP_LEFT', influence: 'EYES', ready: 0.6, relax: 1.2, end: 1.8 },
  { type: 'head', lexeme: 'TILT_RIGHT', amount: 0.3, end: 1.8 },
  { type: 'gesture', bodyMovement: 'TILT_FORWARD', amount: 0.5, ...TIMING },
  { type: 'gesture', locationBodyArm: 'CHIN', handshape: 'PINCH_12', extfidir: 'U', palmor: 'U', ...TIMING },
];

/**
 * Renders a script to a file of that extension, and returns its bytes.
 * @param {string} extension @param {unknown} script @param {string[]} flags
 */
export function exported(extension, script, ...flags) {
  const path = `${folder}/exported.${extension}`;
  const { status, stdout, stderr } = run(['render', '--fps', '10', ...flags, '-o', path, '-'], JSON.stringify(script));
  assert.deepEqual([status, stdout], [0, ''], stderr);
  return readFileSync(path);
}

/** @param {unknown} script @param {string[]} flags @returns {{ rig: any, frames: Frame[] }} */
export function streamed(script, ...flags) {
  const lines = jsonLines(exported('jsonl', script, ...flags).toString());
  return { rig: lines[0], frames: lines.filter(({ type }) => type === 'frame') };
}

/** Node has no pictures, so textures are left out. */
export function load(/** @type {Buffer} */ bytes, { asVrm = false } = {}) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  loader.register(() => ({ name: 'EXT_texture_webp', loadTexture: async () => null }));
  loader.register((parser) => new VRMAnimationLoaderPlugin(parser));
  if (asVrm) loader.register((parser) => new VRMCoreLoaderPlugin(parser));
  return loader.parseAsync(new Uint8Array(bytes).buffer, '');
}

/** What Khronos's validator calls errors, without their indices, which adding to a file can shift. */
export async function errorsOf(/** @type {Buffer} */ bytes) {
  const { issues } = await validator.validateBytes(new Uint8Array(bytes), { maxIssues: 0 });
  return issues.messages.filter(({ severity }) => severity === 0).map(({ code }) => code).sort();
}

/**
 * Returns a function that poses `root` as the clip has it at some second.
 * @param {import('three').Object3D} root @param {import('three').AnimationClip} clip
 */
export function playerOf(root, clip) {
  const mixer = new AnimationMixer(root);
  const action = mixer.clipAction(clip).setLoop(LoopOnce, 1);
  action.clampWhenFinished = true;
  return (/** @type {number} */ seconds) => {
    action.reset().play();
    mixer.setTime(seconds);
    root.updateMatrixWorld(true);
  };
}

export const transformOf = (/** @type {Vector3} */ at, /** @type {Quaternion} */ turn, size = 1) =>
  new Matrix4().compose(at, turn, new Vector3().setScalar(size));

export const hipsOf = (/** @type {Frame} */ { hips = [0, 0, 0] }) => new Vector3(...hips);

/** Each joint's transform in a frame, from the rig message alone. @param {any} rig @param {Frame} frame */
export const skeletonOf = (rig, frame) => Object.fromEntries(
  Object.entries(jointsOf(rig, { joints: frame.joints }))
    .map(([name, { at, turn }]) => [name, transformOf(at.clone().add(hipsOf(frame)), turn)]));

/** The largest gaps that any comparison has found, for the figures in docs/exporting.md. */
export class Gaps {
  metres = 0;
  radians = 0;
  weight = 0;

  /** `roundings` is how many frames' rounding adds up in one comparison. */
  constructor(roundings = 1) {
    this.roundings = roundings;
  }

  /** @param {'metres' | 'radians' | 'weight'} unit @param {number} gap @param {string} what */
  #note(unit, gap, what) {
    assert.ok(gap < CLOSE[unit] * this.roundings, `${what} is off by ${gap} (${unit})`);
    this[unit] = Math.max(this[unit], gap);
  }

  /** @param {Matrix4} actual @param {Matrix4} wanted @param {string} what */
  transforms(actual, wanted, what) {
    const column = (matrix, index) => new Vector3().setFromMatrixColumn(matrix, index);
    this.#note('metres', column(actual, 3).distanceTo(column(wanted, 3)), what);
    for (const axis of [0, 1, 2]) this.#note('radians', column(actual, axis).angleTo(column(wanted, axis)), what);
  }

  /** @param {Quaternion} actual @param {number[] | undefined} wanted @param {string} what */
  rotations(actual, wanted, what) {
    this.#note('radians', actual.clone().normalize().angleTo(new Quaternion(...(wanted ?? [0, 0, 0, 1])).normalize()), what);
  }

  /** @param {number} actual @param {number | undefined} wanted @param {string} what */
  weights(actual, wanted, what) {
    this.#note('weight', Math.abs(actual - (wanted ?? 0)), what);
  }

  toString() {
    const [millimetres, degrees] = [this.metres * 1000, (this.radians * 180) / Math.PI];
    return `within ${millimetres.toFixed(2)} mm, ${degrees.toFixed(3)} degrees and ${this.weight.toFixed(5)} of a weight`;
  }
}

// Each format is played by a reader that others wrote, and compared with the JSON frames.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { VRMLookAtQuaternionProxy, createVRMAnimationClip } from '@pixiv/three-vrm-animation';
import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { BVHLoader } from 'three/addons/loaders/BVHLoader.js';
import { avatarPath, needsAvatars } from '../../fixtures/avatars.js';
import { Model, folder, save, seeded, turn } from '../models.js';
import {
  Gaps, SHOW, errorsOf, exported, hipsOf, load, playerOf, skeletonOf, streamed, transformOf,
} from '../players.js';
import { run } from '../support.js';

const builtin = streamed(SHOW);
const PEAK = 10;

test('the show that these tests play moves the hips, the fingers, the eyes and the face', () => {
  const { joints, weights } = builtin.frames[PEAK];
  assert.ok(joints.rightThumbProximal && joints.leftEye && joints.spine && weights.eyeBlinkLeft > 0.9 && weights.jawOpen > 0.1);
  assert.ok(builtin.frames.some((frame) => hipsOf(frame).length() > 0.002));
});

/** What a client makes of a frame's weights, for one mesh. @param {any} rig @param {any} mesh */
function morphsOf(rig, mesh, /** @type {number} */ meshIndex, /** @type {Record<string, number>} */ weights) {
  const drives = rig.weights.flatMap((name) =>
    (rig.morphs[name] ?? [{ mesh: meshIndex, index: mesh.extras?.targetNames.indexOf(name) ?? -1, weight: 1 }])
      .filter((morph) => morph.mesh === meshIndex).map((morph) => ({ ...morph, name })));
  return (mesh.primitives[0].targets ?? []).map((_, target) => {
    const own = drives.filter(({ index }) => index === target);
    return own.length ? own.reduce((sum, { name, weight }) => sum + weight * (weights[name] ?? 0), 0) : mesh.weights?.[target];
  });
}

/** @param {import('three').AnimationClip} clip */
function assertContinuous(clip) {
  for (const { name, values } of clip.tracks.filter((track) => track.ValueTypeName === 'quaternion')) {
    const key = (index) => new Quaternion().fromArray(values, index);
    for (let i = 4; i < values.length; i += 4) assert.ok(key(i).dot(key(i - 4)) > 0, `${name} changes its sign`);
  }
}

/**
 * `model` is what a client would load.
 * @param {import('node:test').TestContext} t @param {Model} model @param {string[]} flags
 */
async function assertGlbPlays(t, model, flags) {
  const [bytes, { rig, frames }] = [exported('glb', SHOW, ...flags), streamed(SHOW, ...flags)];
  const errors = await errorsOf(bytes);
  assert.deepEqual(errors, errors.length > 0 ? await errorsOf(model.glb()) : []);
  const gltf = await load(bytes);
  const nodes = await gltf.parser.getDependencies('node');
  const [clip] = gltf.animations;
  const [seek, gaps] = [playerOf(gltf.scene, clip), new Gaps()];
  const placement = transformOf(new Vector3(...rig.avatar.position), new Quaternion(...rig.avatar.rotation), rig.avatar.scale);
  assert.ok(Math.abs(clip.duration - frames.at(-1).t) < 1e-5);
  assertContinuous(clip);
  for (const frame of frames.filter((_, index) => index % 5 === 0)) {
    seek(frame.t);
    const wanted = model.posed(rig, { joints: frame.joints });
    for (const node of rig.joints.flatMap((joint) => joint.node ?? [])) {
      gaps.transforms(nodes[node].matrixWorld.clone().premultiply(placement),
        wanted(node).premultiply(new Matrix4().makeTranslation(hipsOf(frame))), `node ${node} at ${frame.t}`);
    }
    model.json.nodes.forEach(({ mesh }, node) => {
      if (mesh === undefined) return;
      const { morphTargetInfluences } = nodes[node].isMesh ? nodes[node] : nodes[node].children[0];
      morphsOf(rig, model.json.meshes[mesh], mesh, frame.weights).forEach((weight, target) =>
        gaps.weights(morphTargetInfluences[target], weight, `target ${target} of mesh ${mesh} at ${frame.t}`));
    });
  }
  t.diagnostic(`${gaps}`);
  return gltf;
}

test('a .glb of the built-in character plays as its frames do', (t) => assertGlbPlays(t, new Model(), []));

for (const file of ['posed.glb', 'turned.vrm', 'bare.vrm', 'brunette.glb', 'valid-casual.glb', 'godette.vrm', 'banana.vrm', 'minimal.vrm']) {
  test(`a .glb of ${file} has no new error, and plays as its frames do`, needsAvatars(file), (t) =>
    assertGlbPlays(t, new Model(avatarPath(file)), ['--avatar', avatarPath(file)]));
}

for (const file of ['posed.glb', 'vroid.vrm']) {
  test(`a .glb of ${file} needs no meshopt decoder, and has the same data`, needsAvatars(file), async () => {
    const [source, { parser }] = [await load(readFileSync(avatarPath(file))), await load(exported('glb', { type: 'blink' }, '--avatar', avatarPath(file)))];
    assert.match(JSON.stringify(source.parser.json), /meshopt_compression/);
    assert.doesNotMatch(JSON.stringify(parser.json), /meshopt_compression/);
    for (const index of source.parser.json.bufferViews.keys()) {
      const [actual, wanted] = await Promise.all([parser, source.parser].map((one) => one.getDependency('bufferView', index)));
      const slack = source.parser.json.bufferViews[index].extensions?.EXT_meshopt_compression.filter === 'OCTAHEDRAL' ? 1 : 0; // rounding
      const bytes = new Int8Array(actual);
      assert.ok(new Int8Array(wanted).every((byte, at) => Math.abs(byte - bytes[at]) <= slack), `view ${index}`);
    }
  });
}

test('a .glb stays compressed if a part of it is in a meshopt format that bmld cannot read', () => {
  const model = new Model(avatarPath('posed.glb'));
  const packings = ({ json }) => json.bufferViews.flatMap(({ extensions }) => extensions?.EXT_meshopt_compression ?? []);
  packings(model).at(-1).filter = 'COLOR';
  const result = new Model(save('result.glb', exported('glb', { type: 'blink' }, '--avatar', model.save())));
  assert.deepEqual([packings(result), result.json.extensionsRequired], [packings(model), ['EXT_meshopt_compression']]);
});

/** The built-in model with only its smallest mesh that has morphs, to be quick. */
function lightModel() {
  const model = new Model();
  const { json } = model;
  const sizeOf = ({ primitives }) => json.accessors[primitives[0].attributes.POSITION].count;
  const [mesh] = json.meshes.filter(({ extras }) => extras?.targetNames.includes('jawOpen')).sort((a, b) => sizeOf(a) - sizeOf(b));
  json.meshes = [mesh];
  json.nodes.splice(55, Infinity, { name: 'mouth', mesh: 0, skin: 0 });
  json.scenes[0].nodes = [0, 55];
  return model;
}

test('limbs that hang elsewhere follow in a .glb, whatever the axes, units, matrices and mirrors', async (t) => {
  const model = lightModel().wrap({});
  const root = model.json.nodes.length - 1;
  model.renameBones(({ side, part }) => `DEF-${part}${side ? `.${side[0].toUpperCase()}` : ''}`);
  for (const name of ['leftUpperArm', 'rightShoulder', 'leftUpperLeg']) model.move(model.index(name), root);
  model.scrambleAxes(seeded(3)).insertAbove('head', { name: 'mirror', scale: [-1, 1, 1] });
  model.wrap({ scale: [100, 100, 100], rotation: turn([0, 1, 0], 90).toArray() });
  const bones = Object.fromEntries(model.originalNames.slice(0, 55).map((name, node) => [name, node]));
  const flags = ['--avatar', `${folder}/model.glb`, '--overrides', save('bones.json', { bones })];
  const hand = model.node('rightHand');
  hand.matrix = transformOf(new Vector3(...hand.translation), new Quaternion(...hand.rotation)).toArray();
  const parts = { translation: hand.translation, rotation: hand.rotation };
  for (const key of ['translation', 'rotation', 'scale']) delete hand[key];
  model.save();
  Object.assign(hand, parts, { matrix: undefined });
  assert.ok(streamed([], ...flags).rig.reparentings.length >= 3);
  const { parser } = await assertGlbPlays(t, model, flags);
  assert.deepEqual(parser.json.nodes.map(({ children }) => children), model.json.nodes.map(({ children }) => children));
});

test("a .gltf's other files go into the .glb, and its own animation and default morphs stay", async (t) => {
  const model = lightModel();
  const { json } = model;
  const png = Buffer.from('iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==', 'base64');
  const keys = Buffer.from(new Float32Array([0, 1, 0, 0, 0, 0, 2, 0]).buffer);
  const [view, times] = [json.bufferViews.length, json.accessors.length];
  const [mesh] = json.meshes;
  mesh.extras.targetNames[0] = 'plump';
  mesh.weights = mesh.extras.targetNames.map(() => 0.25);
  model.save('whole.glb');
  json.buffers = [{ uri: 'main%20data.bin', byteLength: model.binary.length }, { uri: 'odd.bin', byteLength: 3 },
    { uri: `data:application/octet-stream;base64,${keys.toString('base64')}`, byteLength: keys.length }];
  json.bufferViews.push({ buffer: 2, byteLength: 8 }, { buffer: 2, byteOffset: 8, byteLength: 24 });
  json.accessors.push({ bufferView: view, componentType: 5126, count: 2, type: 'SCALAR', min: [0], max: [1] },
    { bufferView: view + 1, componentType: 5126, count: 2, type: 'VEC3' });
  json.animations = [{
    name: 'jump', samplers: [{ input: times, output: times + 1 }], channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
  }];
  json.images = [{ uri: 'skin.png' }, { uri: `data:image/png;base64,${png.toString('base64')}` }];
  for (const [name, bytes] of [['main data.bin', model.binary], ['odd.bin', 'odd'], ['skin.png', png]]) save(name, bytes);

  const { animations, parser } = await assertGlbPlays(t, model, ['--avatar', save('loose.gltf', json)]);
  assert.deepEqual(animations.map(({ name }) => name), ['exported', 'jump']);
  assert.deepEqual([...animations[1].tracks[0].values], [0, 0, 0, 0, 2, 0]);
  assert.doesNotMatch(JSON.stringify(parser.json), /"uri"/);
  for (const { bufferView, mimeType } of parser.json.images) {
    assert.deepEqual([Buffer.from(await parser.getDependency('bufferView', bufferView)), mimeType], [png, 'image/png']);
  }
});

/** Plays a .vrma on a VRM, and returns it with a function that poses it. @param {Buffer} vrma @param {Buffer} avatar */
async function playOnVrm(vrma, avatar) {
  const [{ userData }, { userData: { vrmCore: vrm } }] = [await load(vrma), await load(avatar, { asVrm: true })];
  vrm.scene.add(Object.assign(new VRMLookAtQuaternionProxy(vrm.lookAt), { name: 'gaze' }));
  const clip = createVRMAnimationClip(userData.vrmAnimations[0], vrm);
  const seek = playerOf(vrm.scene, clip);
  assertContinuous(clip);
  return { vrm, pose: (seconds) => [seek(seconds), vrm.update(0), vrm.scene.updateMatrixWorld(true)] };
}

test("a .vrma plays the frames' bones, gaze and expressions on a VRM 1.0", async (t) => {
  const range = { inputMaxValue: 90, outputScale: 90 };
  const names = 'aa ih ou ee oh blinkLeft blinkRight happy angry sad surprised'.split(' ');
  // Its emotions leave the lids and the mouth alone, so that no room is made on this model that the .vrma lacks.
  const shapeOf = (name) => ({ blinkLeft: 'eyeBlinkLeft', blinkRight: 'eyeBlinkRight' })[name] ?? (name.length === 2 ? 'jawOpen' : 'noseSneerLeft');
  const model = new Model().asVrm(Object.fromEntries(names.map((name) => [name, { from: shapeOf(name) }])), {
    type: 'bone', offsetFromHeadBone: [0, 0, 0],
    rangeMapHorizontalInner: range, rangeMapHorizontalOuter: range, rangeMapVerticalUp: range, rangeMapVerticalDown: range,
  });
  model.json.extensionsUsed = ['VRMC_vrm'];
  model.json.extensions.VRMC_vrm.meta = { name: 'test', authors: ['bmld'], licenseUrl: 'https://vrm.dev/licenses/1.0/' };
  const bytes = exported('vrma', SHOW);
  assert.deepEqual(await errorsOf(bytes), []);
  const { vrm, pose } = await playOnVrm(bytes, model.glb());
  const [live, gaps] = [streamed(SHOW, '--avatar', model.save('presets.vrm')).frames, new Gaps()];
  builtin.frames.forEach((frame, index) => {
    pose(frame.t);
    for (const [name, wanted] of Object.entries(skeletonOf(builtin.rig, frame))) {
      gaps.transforms(vrm.humanoid.getRawBoneNode(name).matrixWorld, wanted, `${name} at ${frame.t}`);
    }
    for (const name of names) gaps.weights(vrm.expressionManager.getValue(name), live[index].weights[name], name);
  });
  assert.ok(live[PEAK].weights.happy > 0.9 && live[PEAK].weights.oh > 0.3);
  t.diagnostic(`${gaps}`);
});

for (const [source, player] of [['posed.glb', 'turned.vrm'], ['brunette.glb', 'godette.vrm']]) {
  test(`a .vrma of ${source} plays on ${player}, a VRM 0.x that looks by expressions`, needsAvatars(source, player), async () => {
    const flags = ['--avatar', avatarPath(source)];
    const { vrm, pose } = await playOnVrm(exported('vrma', SHOW, ...flags), readFileSync(avatarPath(player)));
    const [{ joints }, gaps] = [streamed(SHOW, ...flags).frames[PEAK], new Gaps()];
    pose(PEAK / 10);
    for (const name of ['head', 'rightUpperArm', 'rightLowerArm', 'rightThumbMetacarpal', 'leftUpperArm']) {
      const [x, y, z, w] = joints[name];
      gaps.rotations(vrm.humanoid.getNormalizedBoneNode(name).quaternion, [-x, y, -z, w], name);
    }
    const shown = (name) => vrm.expressionManager.getValue(name) > 0.05;
    assert.deepEqual(['happy', 'blinkLeft', 'lookLeft', 'lookUp', 'blinkRight', 'lookRight', 'lookDown'].map(shown),
      [true, true, true, true, false, false, false]);
  });
}

test("with --expressions arkit, a .vrma has ARKit's shapes in place of the presets", async () => {
  const { userData } = await load(exported('vrma', SHOW, '--expressions', 'arkit'));
  const { preset, custom } = userData.vrmAnimations[0].expressionTracks;
  assert.deepEqual([preset.size, custom.size], [0, 52]);
  new Gaps().weights(custom.get('MouthSmileLeft').values[PEAK], builtin.frames[PEAK].weights.mouthSmileLeft, 'the smile');
});

/** Seeded gestures that turn the arms every way. @param {number} seed */
function contortions(seed) {
  const random = seeded(seed);
  const pick = (text) => text.split(' ')[Math.floor(random() * text.split(' ').length)];
  return Array.from({ length: 6 }, (_, start) => ({
    type: 'gesture', start, attackPeak: start + 0.9, relax: start + 1, end: start + 2, hand: 'BOTH', distance: random(),
    locationBodyArm: pick('HEAD_TOP CHIN SHOULDER STOMACH'), side: pick('RR R L'), extfidir: pick('U D L R O I'), palmor: pick('U D L R'),
  }));
}

test('a .bvh plays as the frames do, and no angle in it jumps', (t) => {
  const gaps = new Gaps();
  for (const script of [SHOW, contortions(1), contortions(2)]) {
    const [text, { rig, frames }] = [exported('bvh', script, '--fps', '30').toString(), streamed(script, '--fps', '30')];
    const { skeleton, clip } = new BVHLoader().parse(text);
    const seek = playerOf(skeleton.bones[0], clip);
    for (const frame of frames.filter((_, index) => index % 7 === 0)) {
      seek(frame.t);
      for (const [name, wanted] of Object.entries(skeletonOf(rig, frame))) {
        gaps.transforms(skeleton.getBoneByName(name).matrixWorld, wanted, `${name} at ${frame.t}`);
      }
    }
    const rows = text.split(/Frame Time: .*\n/)[1].trim().split('\n').map((line) => line.split(' ').map(Number));
    const steps = rows.slice(1).map((row, index) => Math.max(...row.map((value, column) => Math.abs(value - rows[index][column]))));
    assert.equal(rows.length, frames.length);
    assert.ok(Math.max(...steps) < 60, `an angle steps by ${Math.max(...steps)} degrees`);
  }
  t.diagnostic(`${gaps}`);
});

/** @param {Buffer} bytes @returns {Record<string, string>[]} */
function rowsOf(bytes) {
  const [header, ...lines] = bytes.toString().trimEnd().split('\n').map((line) => line.split(','));
  return lines.map((line) => Object.fromEntries(line.map((value, column) => [header[column], value])));
}

test("a .csv has Live Link Face's columns, with ARKit's values though the avatar has no such shape", () => {
  const faceless = lightModel().renameShapes(() => undefined).save('faceless.glb');
  const [rows, gaps] = [rowsOf(exported('csv', SHOW, '--avatar', faceless)), new Gaps()];
  const shapes = builtin.rig.weights.slice(0, 52);
  const capital = (name) => name[0].toUpperCase() + name.slice(1);
  const angles = ['Head', 'LeftEye', 'RightEye'].flatMap((part) => ['Yaw', 'Pitch', 'Roll'].map((angle) => part + angle));
  const columns = shapes.map(capital).join().replace('JawLeft,JawRight', 'JawRight,JawLeft').replace('MouthLeft,MouthRight', 'MouthRight,MouthLeft');
  assert.deepEqual(Object.keys(rows[0]), ['Timecode', 'BlendShapeCount', ...columns.split(','), ...angles]);
  assert.deepEqual([rows[13].Timecode, rows[13].BlendShapeCount], ['00:00:01:18.000', '61']);
  const turnOf = (row, part, sign = 1) => new Quaternion().setFromEuler(
    new Euler(-sign * row[`${part}Pitch`], sign * row[`${part}Yaw`], Number(row[`${part}Roll`]), 'YXZ'));
  rowsOf(exported('csv', SHOW)).forEach((row, index) => {
    const frame = builtin.frames[index];
    for (const name of shapes) gaps.weights(Number(row[capital(name)]), frame.weights[name], name);
    gaps.rotations(turnOf(row, 'Head'), new Quaternion().setFromRotationMatrix(skeletonOf(builtin.rig, frame).head).toArray(), 'the head');
    gaps.rotations(turnOf(row, 'RightEye', -1), frame.joints.rightEye, 'the eye');
  });
  for (const name of shapes) gaps.weights(Number(rows[PEAK][capital(name)]), builtin.frames[PEAK].weights[name], name);
});

test("a .csv's eye angles have the signs that the app's recordings give them beside the same shapes", () => {
  const cases = [['RIGHT', 'EyeLookInLeft', 'Yaw', 1], ['LEFT', 'EyeLookOutLeft', 'Yaw', -1], ['DOWN', 'EyeLookDownLeft', 'Pitch', 1], ['UP', 'EyeLookUpLeft', 'Pitch', -1]];
  for (const [target, shape, angle, sign] of cases) {
    const row = rowsOf(exported('csv', { type: 'gaze', target, influence: 'EYES' }, '--no-idle'))[PEAK];
    assert.ok(row[shape] > 0.2 && sign * row[`LeftEye${angle}`] > 0.1 && sign * row[`RightEye${angle}`] > 0.1, target);
  }
});

test("a .csv's swapped columns keep their own values", () => {
  const script = { type: 'faceLexeme', lexeme: 'JAW_SIDEWAYS_LEFT', attackPeak: 0.5, relax: 1.5, end: 2 };
  const row = rowsOf(exported('csv', script, '--no-idle'))[PEAK];
  assert.ok(row.JawLeft > 0.2 && Number(row.JawRight) === 0);
});

test("a .csv's timecode counts sixtieths at any --fps", () => {
  for (const fps of [2.5, 24, 29.97, 60, 120]) {
    rowsOf(exported('csv', { type: 'blink' }, '--fps', `${fps}`, '--duration', '61')).forEach(({ Timecode }, index) => {
      const [hours, minutes, seconds, sixtieths] = Timecode.match(/^(\d\d):([0-5]\d):([0-5]\d):([0-5]\d\.\d{3})$/).slice(1).map(Number);
      assert.ok(Math.abs(hours * 3600 + minutes * 60 + seconds + sixtieths / 60 - index / fps) < 1e-5, `${Timecode} at ${fps}`);
    });
  }
});

test('a clip starts at 0 after --from, may be one frame long, and keeps --fps whatever the script subscribes to', async () => {
  const late = rowsOf(exported('csv', SHOW, '--from', '1', '--duration', '0'));
  assert.deepEqual(late.map(({ Timecode }) => Timecode), ['00:00:00:00.000']);
  new Gaps().weights(Number(late[0].JawOpen), builtin.frames[PEAK].weights.jawOpen, 'the jaw');
  assert.deepEqual(await errorsOf(exported('vrma', SHOW, '--duration', '0')), []);
  const { stdout } = run(['render', '--format', 'csv', '--fps', '2.5', '--duration', '2', '-'], '{"type":"subscribe","fps":7,"face":"pig"}');
  assert.deepEqual(rowsOf(stdout).map(({ Timecode }) => Timecode.slice(6)),
    ['00:00.000', '00:24.000', '00:48.000', '01:12.000', '01:36.000', '02:00.000']);
});

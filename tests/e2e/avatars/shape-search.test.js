// Bones are found by the skeleton's shape where their names say little, nothing, or the wrong thing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Vector3 } from 'three';
import { avatarPath, needsAvatars } from '../../fixtures/avatars.js';
import { Model, findings, seeded, turn } from '../models.js';

const SIDES = ['left', 'right'];
const nodesOf = ({ bones }) => Object.fromEntries(Object.entries(bones).map(([joint, { node }]) => [joint, node]));
const omit = (nodes, pattern) => Object.fromEntries(Object.entries(nodes).filter(([joint]) => !pattern.test(joint)));

// The built-in jaw bone moves no skin, so nothing but its name tells what it is.
const BUILT_IN = omit(nodesOf(findings(new Model().save())), /jaw/);

function assertFindsAll(model, message, lacking = /jaw/) {
  const found = findings(model.save());
  assert.deepEqual(omit(nodesOf(found), /jaw/), omit(BUILT_IN, lacking), message);
  return found;
}

for (const file of ['posed.glb', 'brunette.glb', 'valid-casual.glb', 'cesium-man.glb', 'rogue.glb', 'banana.vrm', 'godette.vrm', 'minimal.vrm', 'vroid.vrm']) {
  test(`${file} has the same bones with its names stripped`, needsAvatars(file), () => {
    const [named, stripped] = [avatarPath(file), new Model(avatarPath(file)).stripNames().save()].map((path) => findings(path));
    // Godette's third finger is the little one by her own map, and the ring finger by its place.
    const either = file === 'godette.vrm' ? /Ring|Little/ : /jaw/;
    assert.deepEqual(omit(nodesOf(stripped), either), omit(nodesOf(named), either));
    assert.deepEqual([stripped.height, stripped.warnings], [named.height, '']);
  });
}

test("cesium-man's joints are where a person's are, at its own size", needsAvatars('cesium-man.glb'), () => {
  const { bones, scale, height } = findings(avatarPath('cesium-man.glb'));
  const names = ['head', 'leftHand', 'rightLowerArm', 'leftUpperLeg', 'rightFoot'].map((joint) => bones[joint].name);
  assert.deepEqual(names, ['Skeleton_neck_joint_2', 'Skeleton_arm_joint_L__2_', 'Skeleton_arm_joint_R__2_', 'leg_joint_L_1', 'leg_joint_R_3']);
  assert.ok(scale === 1 && Math.abs(height - 1.5) < 0.02, `${height} m at ${scale}`);
});

/** Puts a twist bone halfway along the bone that ends at this joint, as a link in the chain. */
function addTwist(model, joint) {
  const { translation } = model.node(joint);
  model.insertAbove(joint, { translation: translation.map((metres) => metres / 2) });
  (model.json.skins[1] ??= { joints: [] }).joints.push(model.json.nodes.length - 1);
}

/** A chain of bones from a joint, as for hair, a skirt or a tail. */
function addChain(model, joint, step, count) {
  let parent = model.index(joint);
  for (let link = 1; link <= count; link++) {
    parent = model.addBone('', parent, joint);
    model.json.nodes[parent].translation = step;
  }
}

/** Without triangles there is no skin to go by, as in a compressed file. */
function hideSkin(model) {
  model.json.meshes[0].primitives[0].extensions = { KHR_draco_mesh_compression: { bufferView: 0, attributes: {} } };
}

test('any proportions, pose, axes, twist bones, hair and skirts give the same joints', () => {
  for (let seed = 1; seed <= Number(process.env.MODELS ?? 16); seed++) {
    const random = seeded(seed * 104729);
    const between = (low, high) => low + (high - low) * random();
    const model = new Model();
    const stretch = (joints, factor) => joints.forEach((joint) => {
      model.node(joint).translation = new Vector3(...model.node(joint).translation).multiplyScalar(factor).toArray();
    });
    const both = (part) => SIDES.map((side) => side + part);
    const [arms, legs] = [between(0.7, 1.3), between(0.6, 1.3)];
    for (const part of ['LowerArm', 'Hand']) stretch(both(part), arms * between(0.9, 1.1));
    for (const part of ['LowerLeg', 'Foot']) stretch(both(part), legs * between(0.9, 1.1));
    stretch(['spine', 'chest', 'upperChest'], between(0.6, 1.4));
    stretch(['head'], between(0.6, 1.6));
    SIDES.forEach((side, index) => {
      const sign = index ? 1 : -1;
      model.pose(`${side}UpperArm`, turn([0, 0, sign], between(0, 85))).pose(`${side}LowerArm`, turn([0, sign, 0], between(0, 60)));
    });
    for (const part of ['LowerArm', 'Hand', 'LowerLeg', 'Foot']) {
      if (random() < 0.4) both(part).forEach((joint) => addTwist(model, joint));
    }
    for (const [joint, reach] of [['head', 0.1], ['hips', 0.15], ['upperChest', 0.12]]) {
      const step = [between(0.2, 0.7) * reach, -reach, between(-0.5, 0) * reach];
      if (random() < 0.6) for (const sign of [1, -1]) addChain(model, joint, [sign * step[0], step[1], step[2]], 4);
    }
    const hasSkin = random() < 0.6;
    if (!hasSkin) hideSkin(model);
    model.scrambleAxes(random).wrap({ rotation: turn([random(), random(), random()], between(0, 360)).toArray() });
    assertFindsAll(model.stripNames(), `seed ${seed}`, hasSkin ? /jaw/ : /jaw|Eye/);
  }
});

test('a lettered spine has its head, and a fist is a hand', () => {
  const names = { hips: 'spineA', spine: 'spineB', chest: 'spineC', upperChest: 'spineD', neck: 'neckA', head: 'neckB', leftHand: 'Fist.L', rightHand: 'Fist.R' };
  const model = new Model();
  for (const [joint, name] of Object.entries(names)) model.node(joint).name = name;
  assert.equal(assertFindsAll(model).warnings, '');
});

test('feet and hands that hang from the root, as IK targets do, are found and follow their limbs', () => {
  const model = new Model().wrap({});
  const root = model.addBone('', model.json.nodes.length - 1, 'hips');
  for (const joint of ['hips', 'leftFoot', 'rightFoot', 'leftHand', 'rightHand']) model.move(model.index(joint), root);
  assert.equal(assertFindsAll(model).warnings, '');
  assert.equal(assertFindsAll(model.stripNames()).warnings, '');
});

test('a spine that forks from the parent of the pelvis is found', () => {
  const model = new Model().wrap({});
  model.move(model.index('spine'), model.json.nodes.length - 1);
  assertFindsAll(model);
});

test('where the fingers hang from the forearm, none of them is taken for the hand', () => {
  for (const model of [new Model().removeBones(/Hand/), new Model().removeBones(/Hand/).stripNames()]) {
    assert.match(assertFindsAll(model, undefined, /jaw|Hand|Thumb|Index|Middle|Ring|Little/).warnings, /no leftHand/);
  }
});

test('a named limb that is short of a bone keeps its other bones as they are named', () => {
  assertFindsAll(new Model().removeBones(/left(Hand|Thumb|Index|Middle|Ring|Little)/), undefined, /jaw|left(Hand|Thumb|Index|Middle|Ring|Little)/);
  assertFindsAll(new Model().removeBones(/LowerLeg/), undefined, /jaw|LowerLeg/);
});

test('on a named rig, braids are no arms, lids no eyes, and a prop no finger', () => {
  const lacking = /jaw|Eye|Ring|Leg|Foot|Toes|LowerArm|Hand|Thumb|Index|Middle|Little/;
  const bust = new Model().removeBones(/Leg|Foot|Toes|LowerArm|Hand|Thumb|Index|Middle|Ring|Little/);
  hideSkin(bust);
  for (const step of [[0.1, -0.15, 0], [-0.1, -0.15, 0], [0, 0.05, 0.02]]) addChain(bust, 'head', step, 3);
  assertFindsAll(bust.removeBones(/Eye/), undefined, lacking);
  const model = new Model().renameBones(({ side = '', part }) => (/Eye/.test(part) ? `${side}Eyelid` : /Ring/.test(part) ? 'Gun' : side + part));
  assertFindsAll(model, undefined, /jaw|Eye|Ring/);
});

test("MMD's Japanese names tell the legs from a long skirt", () => {
  const names = { UpperLeg: '足', LowerLeg: 'ひざ', Foot: '足首', UpperArm: '腕', LowerArm: 'ひじ', Hand: '手首', neck: '首', head: '頭', Eye: '目' };
  const model = new Model().renameBones(({ side, part }) => (names[part] ? ({ left: '左', right: '右' }[side] ?? '') + names[part] : '骨'));
  hideSkin(model);
  for (const sign of [1, -1]) addChain(model, 'hips', [sign * 0.05, -0.3, 0], 3);
  assertFindsAll(model);
});

test('limbs of an odd shape and no names get a warning', () => {
  const model = new Model().removeBones(/Hand|Thumb|Index|Middle|Ring|Little/).stripNames();
  assert.match(findings(model.save()).warnings, /warning: .*they are a guess.*--overrides/);
});

test('a bust with no names is found', () => {
  assertFindsAll(new Model().removeBones(/Leg|Foot|Toes/).stripNames(), undefined, /jaw|Leg|Foot|Toes/);
});

test('names that have the sides the wrong way round give way to the feet, with a warning', () => {
  const model = new Model().renameBones(({ side, part }) => ({ left: 'right', right: 'left' }[side] ?? '') + part);
  assert.match(assertFindsAll(model).warnings, /warning: .*named left.*swapped/);
});

test('a body with no head or no hands gets a warning, and an unnamed animal is refused', () => {
  const warningsWithout = (pattern) => findings(new Model().removeBones(pattern).save()).warnings;
  assert.match(warningsWithout(/neck|head|Eye|jaw/), /warning: .*there is no head.*--overrides/);
  assert.match(warningsWithout(/Hand|Thumb|Index|Middle|Ring|Little/), /warning: .*there is no leftHand.*\n.*no rightHand/);
  assert.throws(() => findings(new Model().pose('spine', turn([1, 0, 0], 85)).stripNames().save()), /four feet/);
});

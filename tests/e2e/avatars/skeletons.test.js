// However a model was rigged and saved, the same message must move it in the same way.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Matrix4, Vector3 } from 'three';
import { HELD, Model, TOUCH_CHIN, apart, carry, findings, jointsOf, play, seeded, turn } from '../models.js';

const SHOW = [
  TOUCH_CHIN,
  { type: 'gesture', ...HELD, hand: 'LEFT', locationBodyArm: 'CHEST', distance: 0.5, handshape: 'PINCH_12', palmor: 'U' },
  { type: 'gaze', target: 'UP_LEFT', influence: 'NECK', ready: 0.5, relax: 2, end: 3 },
];
const original = new Model();
const expected = findings(original.save());
const reference = play(original.save(), SHOW);

function assertSameSites(found, tolerance, names = Object.keys(expected.sites)) {
  for (const name of names) {
    const [site, wanted] = [found.sites[name], expected.sites[name]];
    for (const key of Array.isArray(site) ? [null] : ['point', 'L', 'R', 'LL', 'RR']) {
      const gap = key ? apart(site[key], wanted[key]) : apart(site, wanted);
      assert.ok(gap < tolerance, `${name} ${key} is ${gap.toFixed(3)} m off`);
    }
  }
}

/** The model's own nodes go where the rig's joints do, and the fingertip is at the chin. */
function assertFollowsItsRig(model, message = SHOW) {
  const path = model.save();
  const { sites } = findings(path);
  const { rig, frames } = play(path, message);
  const placed = jointsOf(rig, frames[15]);
  const nodeAt = model.posed(rig, frames[15]);
  for (const { name, node } of rig.joints.filter((joint) => 'node' in joint)) {
    const gap = new Vector3().setFromMatrixPosition(nodeAt(node)).distanceTo(placed[name].at);
    assert.ok(gap < 0.001, `${name}'s node is ${gap} m from the joint`);
  }
  const gap = carry(placed.rightIndexDistal, sites.rightIndexTip).distanceTo(carry(placed.head, sites.CHIN.point));
  assert.ok(gap < 0.01, `the fingertip is ${gap} m from the chin`);
  return placed;
}

function assertMovesAsTheOriginal(model, tolerance = 0.004) {
  const placed = assertFollowsItsRig(model);
  for (const [name, { at }] of Object.entries(jointsOf(reference.rig, reference.frames[15]))) {
    assert.ok(at.distanceTo(placed[name].at) < tolerance, `${name} is ${at.distanceTo(placed[name].at)} m off`);
  }
}

test("the built-in rig's sites are those of the built-in model", () => {
  assert.deepEqual(expected.surface, { head: 'measured', trunk: 'measured', hands: 'measured' });
  const builtIn = findings();
  assertSameSites(builtIn, 0.025);
  for (const name of ['CHIN', 'MOUTH', 'NOSE', 'FOREHEAD', 'CHEEK_LEFT', 'EAR_RIGHT', 'CHEST', 'STOMACH']) {
    assert.ok(apart(builtIn.sites[name].point, expected.sites[name].point) < 0.006, name);
  }
});

const words = (text) => Object.fromEntries(text.trim().split(/\s+/).map((pair) => pair.split('=')));
const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** One tool's names: a table for the body, and a rule for digits, which count their bones from 1. */
function convention(body, digit, sided, unsided = (name) => name) {
  return ({ side, part, index }) => {
    const finger = part.match(/^(Thumb|Index|Middle|Ring|Little)/)?.[1];
    const name = finger ? digit(finger, (((index - 17) % 19) - 4) % 3 + 1) : body[part];
    return side ? sided(name, side) : unsided(name);
  };
}

const DIGITS = ['Thumb', 'Index', 'Middle', 'Ring', 'Little'];
const pinky = (finger) => (finger === 'Little' ? 'Pinky' : finger);
const mixamo = (prefix, suffix = '') => convention(
  words(`hips=Hips spine=Spine chest=Spine1 upperChest=Spine2 neck=Neck head=Head jaw=Jaw Eye=Eye UpperLeg=UpLeg
    LowerLeg=Leg Foot=Foot Toes=ToeBase Shoulder=Shoulder UpperArm=Arm LowerArm=ForeArm Hand=Hand`),
  (finger, bone) => `Hand${pinky(finger)}${bone}`,
  (name, side) => prefix + capital(side) + name + suffix,
  (name) => prefix + name + suffix,
);
const CONVENTIONS = {
  'Ready Player Me': mixamo(''),
  'Mixamo': mixamo('mixamorig7:'),
  'Mixamo through Sketchfab': mixamo('mixamorig_', '_034'),
  'Mixamo with a prefix that sounds like a bone': mixamo('Armored Knight|'),
  'Mixamo with a prefix that sounds like a side': mixamo('Avatar_R_'),
  'Mixamo with a prefix that sounds like a finger': mixamo('Ring_Girl:'),
  'Biped': convention(
    words(`hips=Pelvis spine=Spine chest=Spine1 upperChest=Spine2 neck=Neck head=Head jaw=MJaw Eye=Eye UpperLeg=Thigh
      LowerLeg=Calf Foot=Foot Toes=Toe0 Shoulder=Clavicle UpperArm=UpperArm LowerArm=Forearm Hand=Hand`),
    (finger, bone) => `Finger${DIGITS.indexOf(finger)}${bone - 1 || ''}`,
    (name, side) => `Bip01 ${capital(side)[0]}${name === 'Eye' ? '' : ' '}${name}`, (name) => `Bip01 ${name}`),
  'MakeHuman': convention(
    words(`hips=root spine=spine04 chest=spine02 upperChest=spine01 neck=neck01 head=head jaw=jaw Eye=eye UpperLeg=upperleg01
      LowerLeg=lowerleg01 Foot=foot Toes=toe1-1 Shoulder=clavicle UpperArm=upperarm01 LowerArm=lowerarm01 Hand=wrist`),
    (finger, bone) => `finger${DIGITS.indexOf(finger) + 1}-${bone}`, (name, side) => `${name}.${capital(side)[0]}`),
  'rigs that name joints, as SMPL-X does': convention(
    words(`hips=pelvis spine=spine1 chest=spine2 upperChest=spine3 neck=neck head=head jaw=jaw Eye=eye_smplhf UpperLeg=hip
      LowerLeg=knee Foot=ankle Toes=toe Shoulder=collar UpperArm=shoulder LowerArm=elbow Hand=wrist`),
    (finger, bone) => pinky(finger).toLowerCase() + bone, (name, side) => `${side}_${name}`),
  'VRoid': convention(
    words(`hips=Hips spine=Spine chest=Chest upperChest=UpperChest neck=Neck head=Head jaw=Jaw Eye=FaceEye
      UpperLeg=UpperLeg LowerLeg=LowerLeg Foot=Foot Toes=ToeBase Shoulder=Shoulder UpperArm=UpperArm
      LowerArm=LowerArm Hand=Hand`),
    (finger, bone) => finger + bone, (name, side) => `J_Bip_${capital(side)[0]}_${name}`, (name) => `J_Bip_C_${name}`),
  'Unreal': convention(
    words(`hips=pelvis spine=spine_01 chest=spine_02 upperChest=spine_03 neck=neck_01 head=head jaw=jaw Eye=eye
      UpperLeg=thigh LowerLeg=calf Foot=foot Toes=ball Shoulder=clavicle UpperArm=upperarm LowerArm=lowerarm Hand=hand`),
    (finger, bone) => `${pinky(finger).toLowerCase()}_0${bone}`, (name, side) => `${name}_${side[0]}`),
  'Character Creator': convention(
    words(`hips=Hip spine=Waist chest=Spine01 upperChest=Spine02 neck=NeckTwist01 head=Head jaw=JawRoot Eye=Eye
      UpperLeg=Thigh LowerLeg=Calf Foot=Foot Toes=ToeBase Shoulder=Clavicle UpperArm=Upperarm LowerArm=Forearm Hand=Hand`),
    (finger, bone) => (finger === 'Middle' ? 'Mid' : pinky(finger)) + bone,
    (name, side) => `CC_Base_${capital(side)[0]}_${name}`, (name) => `CC_Base_${name}`),
  'Rigify': convention(
    words(`hips=spine spine=spine.001 chest=spine.002 upperChest=spine.003 neck=spine.004 head=spine.006 jaw=jaw
      Eye=eye UpperLeg=thigh LowerLeg=shin Foot=foot Toes=toe Shoulder=shoulder UpperArm=upper_arm
      LowerArm=forearm Hand=hand`),
    (finger, bone) => `${finger === 'Thumb' ? '' : 'f_'}${pinky(finger).toLowerCase()}.0${bone}`,
    (name, side) => `DEF-${name}.${capital(side)[0]}`, (name) => `DEF-${name}`),
};

// The bones that each tool puts between the ones that count, and that look like them.
const EXTRAS = {
  'Ready Player Me': { leftUpperLeg: 'LHipJoint' },
  Unreal: { leftIndexProximal: 'index_metacarpal_l', leftHand: 'lowerarm_twist_01_l', head: 'neck_02' },
  'Character Creator': { head: 'CC_Base_NeckTwist02', leftUpperLeg: 'CC_Base_Pelvis', leftEye: 'CC_Base_FacialBone' },
  Rigify: { head: 'DEF-spine.005', leftLowerArm: 'DEF-upper_arm.L.001', leftHand: 'DEF-forearm.L.001',
    leftRingProximal: 'DEF-palm.03.L' },
};

for (const [tool, naming] of Object.entries(CONVENTIONS)) {
  test(`all 55 bones are found by the names of ${tool}`, () => {
    const model = new Model().renameBones(naming);
    for (const [joint, name] of Object.entries(EXTRAS[tool] ?? {})) {
      model.insertAbove(joint, { name, translation: [0.01, 0.02, 0], rotation: turn([1, 2, 3], 40).toArray() });
    }
    const { bones, warnings } = findings(model.save());
    assert.deepEqual(Object.values(bones).map(({ node }) => node), [...Array(55).keys()]);
    assert.equal(warnings, '');
  });
}

test("a bone that corrects a knuckle's skin is not taken for the next joint", () => {
  const model = new Model().renameBones(CONVENTIONS.Unreal);
  for (const [name, joint] of [['index_01_side_l', 'leftIndexProximal'], ['index_02_half_l', 'leftIndexIntermediate']]) {
    model.addBone(name, model.index(joint), joint);
    model.node(joint).children.reverse();
  }
  const { bones } = findings(model.save());
  assert.deepEqual([bones.leftIndexIntermediate.name, bones.leftIndexDistal.name], ['index_02_l', 'index_03_l']);
});

const SIDES = [['left', 'L'], ['right', 'R']];

/** Nothing but constraints, which glTF does not keep, ties these limbs to the spine. */
function rigify() {
  const model = new Model().renameBones(CONVENTIONS.Rigify).wrap({});
  return { model, root: model.json.nodes.length - 1 };
}

/** Turns every joint. Returns a measure of how far a node then is from a joint. */
function assertFollowsWhenBent(model) {
  const path = model.save();
  const { missingBones, warnings } = findings(path);
  assert.deepEqual([missingBones, warnings], [[], '']);
  const { rig } = play(path, []);
  const frame = { joints: Object.fromEntries(rig.joints.map(({ name }, index) => [name, turn([1, index % 3, 1], 15).toArray()])) };
  const [placed, nodeAt] = [jointsOf(rig, frame), model.posed(rig, frame)];
  for (const { name, node } of rig.joints) {
    const gap = new Vector3().setFromMatrixPosition(nodeAt(node)).distanceTo(placed[name].at);
    assert.ok(gap < 0.001, `${name}'s node is ${gap} m from the joint`);
  }
  return (node, joint) => new Vector3().setFromMatrixPosition(nodeAt(node)).distanceTo(placed[joint].at);
}

test("a full Rigify export's arms, legs, eyes and face follow its spine", () => {
  const { model, root } = rigify();
  const [hips, chest, head] = [['spine', 'hips'], ['spine.003', 'upperChest'], ['spine.006', 'head']]
    .map(([name, joint]) => model.addBone(`ORG-${name}`, root, joint));
  const face = model.addBone('ORG-face', head, 'head');
  const lid = model.addBone('DEF-lid.T.L', face, 'leftEye');
  model.move(model.index('jaw'), face);
  for (const [side, letter] of SIDES) {
    const shoulder = model.addBone(`ORG-shoulder.${letter}`, chest, `${side}Shoulder`);
    for (const [part, parent] of [['UpperArm', shoulder], ['Shoulder', side === 'left' ? shoulder : chest], ['UpperLeg', hips], ['Eye', face]]) {
      model.move(model.index(side + part), parent);
    }
  }
  const gapBetween = assertFollowsWhenBent(model.scrambleAxes(seeded(5)).wrap({ scale: [100, 100, 100] }));
  assert.ok(gapBetween(lid, 'leftEye') < 0.001);
});

test('limbs that hang from the root follow too, and a warning names a bone that cannot', () => {
  const { model, root } = rigify();
  for (const [side] of SIDES) for (const part of ['UpperArm', 'Shoulder', 'UpperLeg']) model.move(model.index(side + part), root);
  assertFollowsWhenBent(model);
  model.node('upperChest').scale = [1, 1.2, 1];
  model.pose('leftShoulder', turn([0, 0, 1], 30));
  assert.match(findings(model.save()).warnings, /leftShoulder will not follow upperChest/);
});

test('skin on a bone that hangs from the root follows the nearest joint, or gets a warning if it is off the body', () => {
  const { model, root } = rigify();
  const eye = model.index('leftEye');
  model.move(eye, root).node('leftEye').name = 'DEF-brow.L';
  assert.deepEqual(play(model.save(), []).rig.reparentings.map(({ node, parent }) => [node, parent]), [[eye, model.index('head')]]);
  model.node('leftEye').translation[0] += 2;
  assert.match(findings(model.save()).warnings, /warning: .*"DEF-brow.L".* will stay behind/);
});

test("a Biped's neck does not drag its arms, nor its spine its legs", () => {
  const model = new Model().renameBones(CONVENTIONS.Biped);
  for (const [side] of SIDES) {
    model.move(model.index(`${side}Shoulder`), model.index('neck')).move(model.index(`${side}UpperLeg`), model.index('spine'));
  }
  assertFollowsWhenBent(model);
});

const lowerArms = (model, degrees) =>
  model.pose('leftUpperArm', turn([0, 0, 1], -degrees)).pose('rightUpperArm', turn([0, 0, 1], degrees));

const STANCES = {
  'an A-pose': (model) => lowerArms(model, 45),
  'its arms down': (model) => lowerArms(model, 90),
  'bent elbows, turned palms and curled fingers': (model) => lowerArms(model, 50)
    .pose('leftLowerArm', turn([1, 0, 0], 60)).pose('leftLowerArm', turn([0, 1, 0], -50))
    .pose('rightLowerArm', turn([0, 1, 0], 35)).pose('rightHand', turn([0, 0, 1], 20))
    .pose('rightIndexProximal', turn([0, 0, 1], 30)).pose('rightIndexIntermediate', turn([0, 0, 1], 40)),
  'centimetres': (model) => model.wrap({ scale: [100, 100, 100] }),
  'a hundredth of its size': (model) => model.wrap({ scale: [0.01, 0.01, 0.01] }),
  'Z up': (model) => model.wrap({ rotation: turn([1, 0, 0], 90).toArray() }),
  'its back turned, under a matrix': (model) => model.wrap({ matrix: new Matrix4().makeRotationY(Math.PI).toArray() }),
  'a mirrored parent under a mirrored parent': (model) => model.wrap({ scale: [-1, 1, 1] }).wrap({ scale: [1, 1, -1] }),
  'unnamed nodes between its bones': (model) => ['leftLowerArm', 'rightHand', 'neck', 'rightIndexDistal'].reduce(
    (changed, name) => changed.insertAbove(name, { rotation: turn([3, 1, 2], 70).toArray(), scale: [2, 2, 2] }), model),
};

for (const [stance, change] of Object.entries(STANCES)) {
  test(`a model saved with ${stance} is measured and moved as the original is`, () => {
    const model = change(new Model());
    assertSameSites(findings(model.save()), 0.003);
    assertMovesAsTheOriginal(model);
  });
}

test('any bone axes, rest pose and parent leave the model on its rig', () => {
  for (let seed = 1; seed <= 6; seed++) {
    const random = seeded(seed * 7919);
    const model = lowerArms(new Model(), 90 * random()).scrambleAxes(random).wrap({
      rotation: turn([random(), random(), random()], 360 * random()).toArray(),
      translation: [5 * random(), 2 + random(), 1 + random()],
      scale: Array(3).fill(10 ** Math.round(4 * random() - 1)),
    });
    const placed = assertFollowsItsRig(model);
    assert.ok(Math.abs(placed.head.rest.y - 1.545) < 0.02 && placed.leftHand.rest.x > 0.69, `seed ${seed}: ${placed.head.rest.toArray()}`);
  }
});

const without = (pattern) => new Model().removeBones(pattern);

for (const [lack, pattern] of Object.entries({
  'a neck or collarbones': /neck|Shoulder/, 'little fingers': /Little/, 'last finger joints': /Distal/,
  'fingers': /Thumb|Index|Middle|Ring|Little/, 'legs, eyes or a jaw': /Leg|Foot|Toes|Eye|jaw/,
})) {
  test(`a model without ${lack} still has 55 joints, and reaches its chin`, () => {
    const model = without(pattern);
    assert.deepEqual(findings(model.save()).missingBones, original.originalNames.slice(0, 55).filter((name) => pattern.test(name)));
    assertFollowsItsRig(model);
  });
}

test('a head with no neck turns as far as one with a neck', () => {
  const { rig, frames } = play(without(/neck/).save(), SHOW);
  assert.equal(frames[15].joints.neck, undefined);
  const wanted = jointsOf(reference.rig, reference.frames[15]).head.turn;
  assert.ok(jointsOf(rig, frames[15]).head.turn.angleTo(wanted) < 0.002);
});

test('a head alone nods and blinks, with or without a bone', () => {
  const message = [{ type: 'head', lexeme: 'NOD', amount: 1 }, { type: 'faceLexeme', lexeme: 'EYES_CLOSED', ...HELD }, TOUCH_CHIN];
  const withBone = play(without(/^(?!head$)/).save(), message);
  assert.deepEqual(withBone.rig.joints.filter((joint) => 'node' in joint).map(({ name }) => name), ['head']);
  assert.ok(withBone.frames.some(({ joints }) => Math.abs(joints.head?.[0]) > 0.05));
  assert.equal(withBone.frames[15].weights.eyeBlinkLeft, 1);
  assert.equal(play(without(/./).save(), message).frames[15].weights.eyeBlinkLeft, 1);
});

test('a hand with no arm to carry it gets a warning', () => {
  assert.match(findings(without(/Shoulder|Arm/).save()).warnings, /warning: .*leftHand will not reach .* no leftUpperArm.*\n.*rightHand/);
});

test('a body with no skeleton keeps its size, and gets a warning', () => {
  const { height, scale, sites, warnings } = findings(without(/./).save());
  assert.equal(scale, 1);
  assert.ok(Math.abs(height - expected.height) < 0.08, `${height} m is more than its hair explains`);
  assert.ok(apart(sites.EYE_LEFT.point, expected.sites.EYE_LEFT.point) < 0.03);
  assert.match(warnings, /warning: .*the body cannot move.*--overrides/);
});

test('a guess at the units that gives no ordinary height gets a warning', () => {
  const warningsAt = (units) => findings(new Model().wrap({ scale: [units, units, units] }).save()).warnings;
  assert.match(warningsAt(1 / 0.0254), /warning: .*about 0\.\d+ m tall.*"scale"/);
  assert.equal(warningsAt(100), '');
});

test('a node that is no bone is the head only if it carries the whole face, and turns near it', () => {
  const found = (pivot, carriesAll) => {
    const model = new Model();
    const { nodes, meshes, scenes: [scene] } = model.json;
    const parts = [...nodes.keys()].filter((index) => meshes[nodes[index].mesh]?.extras?.targetNames.includes('jawOpen'));
    for (const index of parts) nodes[index] = { mesh: nodes[index].mesh };
    const head = nodes.push({ name: 'Head', translation: pivot }) - 1;
    for (const index of carriesAll ? parts : parts.slice(0, 1)) model.move(index, head);
    scene.nodes = [head, ...(carriesAll ? [] : parts.slice(1))];
    return findings(model.save());
  };
  assert.equal(found([0, 1.5, 0], true).bones.head.name, 'Head');
  for (const [{ bones, height, warnings }, cause] of [[found([0, 0, 0], true), /far from/], [found([0, 1.5, 0], false), /behind/]]) {
    assert.deepEqual(bones, {});
    assert.ok(height > 1.4 && height < 2.5, `${height}`);
    assert.match(warnings, cause);
  }
});

test('default morph weights shape the surface, unless frames will replace them', () => {
  const chinWith = (name, holder) => {
    const model = new Model().renameShapes((shape) => (shape === 'jawOpen' ? name : shape));
    for (const node of model.json.nodes) {
      const mesh = model.json.meshes[node.mesh];
      if (mesh?.extras) ({ node, mesh })[holder].weights = mesh.extras.targetNames.map((shape) => Number(shape === name));
    }
    return findings(model.save()).sites.CHIN.point;
  };
  assert.ok(chinWith('longFace', 'mesh')[1] < expected.sites.CHIN.point[1] - 0.01);
  assert.deepEqual(chinWith('longFace', 'node'), chinWith('longFace', 'mesh'));
  assert.deepEqual(chinWith('jawOpen', 'mesh'), expected.sites.CHIN.point);
});

test('neither the hair nor the names of the meshes change where the face is', () => {
  const bald = new Model();
  for (const node of bald.json.nodes.filter(({ name }) => /hair|brow/i.test(name))) delete node.mesh;
  assert.notDeepEqual(bald.json.nodes, original.json.nodes);
  assertSameSites(findings(bald.save()), 0.003);

  const anonymous = new Model();
  for (const item of [...anonymous.json.nodes.slice(55), ...anonymous.json.meshes, ...anonymous.json.materials]) item.name = 'x';
  assertSameSites(findings(anonymous.save()), 1e-5);
});

test('with no shapes and no eye bones to go by, the chin is still found on the mesh', () => {
  const { sites } = findings(without(/Eye/).renameShapes(() => undefined).save());
  assert.ok(apart(sites.CHIN.point, expected.sites.CHIN.point) < 0.01);
  assert.ok(apart(sites.NOSE.point, expected.sites.NOSE.point) < 0.01);
});

test('a Draco mesh is not measured, and the report and a warning say so', () => {
  const model = new Model();
  model.json.meshes[0].primitives[0].extensions = { KHR_draco_mesh_compression: { bufferView: 0, attributes: {} } };
  const found = findings(model.save());
  assert.match(found.warnings, /warning: .*Draco.*proportions/);
  assert.deepEqual(new Set(Object.values(found.surface)), new Set(['estimated from proportions']));
  assert.ok(apart(found.sites.CHIN.point, expected.sites.CHIN.point) < 0.03);
  assertFollowsItsRig(model);
});

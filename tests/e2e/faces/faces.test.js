// Our shapes reach an avatar's own, by whatever names it has for them, and nothing is driven twice.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HELD, Model, findings, play, save } from '../models.js';

const lexeme = (name, amount = 1) => ({ type: 'faceLexeme', lexeme: name, amount, ...HELD });
const emotion = (name, amount = 1) => ({ type: 'faceEmotion', emotion: name, amount, ...HELD });
const say = (text) => ({ type: 'speech', text, phT: Array(text.length).fill(2 / text.length) });
const LOOK_LEFT = { type: 'gaze', target: 'LEFT', influence: 'EYES', ready: 0.5, relax: 2, end: 3 };

const atPeak = (model, data, ...flags) => play(model.save(), data, ...flags).frames[10];
const only = (names) => new Model().renameShapes((name) => names[name]);
const everMoved = (frames) => new Set(frames.flatMap(({ weights }) => Object.keys(weights)));

const SPELLINGS = {
  'a prefix': (name) => `blendShape1.${name}`,
  'numbered capitals': (name) => `AK_25_${name[0].toUpperCase()}${name.slice(1)}`,
  'a last letter for the side': (name) => name.replace(/(?<=Blink|Smile|Down|Up)(L|R)(eft|ight)$/, '_$1'),
  'underscores': (name) => `A07_${name.replace(/[A-Z]/g, '_$&')}`,
};

for (const [style, spell] of Object.entries(SPELLINGS)) {
  test(`ARKit's shapes are found when they are spelt with ${style}`, () => {
    const data = [emotion('DISGUST'), lexeme('WINK_LEFT'), say('a')];
    const plain = Object.entries(atPeak(new Model(), data).weights);
    assert.ok(plain.length > 10);
    assert.deepEqual(atPeak(new Model().renameShapes(spell), data).weights,
      Object.fromEntries(plain.map(([name, weight]) => [spell(name), weight])));
  });
}

test('a shape moves on every mesh that has it, whatever the prefix there, and once on each', () => {
  const model = new Model().renameShapes((name, mesh) => (name === 'jawLeft' ? 'spare_jawOpen' : `m${mesh}.${name}`));
  const { rig, frames } = play(model.save(), lexeme('JAW_DROP'));
  const moved = Object.keys(frames[10].weights).flatMap((name) => rig.morphs[name]);
  const wanted = new Model().json.meshes.flatMap(({ extras }, mesh) =>
    (extras?.targetNames.includes('jawOpen') ? [{ mesh, index: extras.targetNames.indexOf('jawOpen'), weight: 1 }] : []));
  assert.ok(wanted.length > 1, 'the teeth or the tongue are a mesh of their own');
  assert.deepEqual(moved.sort((a, b) => a.mesh - b.mesh), wanted);
});

const VISEMES = { jawForward: 'viseme_aa', jawLeft: 'viseme_PP', jawRight: 'viseme_FF', mouthLeft: 'viseme_U' };
const withVisemes = () => new Model().renameShapes((name) => VISEMES[name] ?? name);

test('an avatar with visemes and ARKit speaks by visemes alone, and closes its lips on "m"', () => {
  const { frames } = play(withVisemes().save(), say('amufa'));
  assert.deepEqual(everMoved(frames), new Set(Object.values(VISEMES)));
  assert.deepEqual(frames[6].weights, { viseme_PP: 1 });
  assert.deepEqual(frames[14].weights, { viseme_FF: 1 });
  assert.ok(frames[2].weights.viseme_aa > 0.6 && frames[10].weights.viseme_U > 0.6);
});

test('an open-mouthed expression makes way for a viseme that closes the lips', () => {
  const { weights } = play(withVisemes().save(), [emotion('SURPRISE'), say('aamaa')]).frames[10];
  assert.equal(weights.viseme_PP, 1);
  assert.equal(weights.jawOpen, undefined);
  assert.ok(weights.browInnerUp > 0.8);
});

test('overrides may have it speak by shapes instead', () => {
  const { frames } = play(withVisemes().save(), say('amufa'), '--overrides', save('o.json', { speech: 'shapes' }));
  assert.ok(everMoved(frames).has('jawOpen'));
  assert.deepEqual([...everMoved(frames)].filter((name) => name.startsWith('viseme')), []);
});

test('gaze turns the eye bones or the eyeLook shapes, never both', () => {
  const looks = ({ weights, joints }) => [weights.eyeLookOutLeft > 0.3, joints.leftEye?.[1] > 0.1];
  assert.deepEqual(looks(atPeak(new Model(), LOOK_LEFT)), [false, true]);
  assert.deepEqual(looks(atPeak(new Model(), LOOK_LEFT, '--overrides', save('o.json', { gaze: 'shapes' }))), [true, false]);
  const boneless = new Model().removeBones(/Eye/);
  assert.deepEqual(looks(atPeak(boneless, LOOK_LEFT)), [true, false]);
});

test('an avatar with one blink and one open mouth blinks and talks with those', () => {
  const model = only({ eyeBlinkLeft: 'Blink', jawOpen: 'mouthOpen' });
  assert.deepEqual(atPeak(model, lexeme('EYES_CLOSED')).weights, { Blink: 1 });
  const { weights, joints } = atPeak(model, say('a'));
  assert.ok(weights.mouthOpen > 0.4);
  assert.equal(joints.jaw, undefined);
});

test('an avatar with no mouth shapes talks with its jaw bone', () => {
  assert.ok(atPeak(only({}), say('a')).joints.jaw[0] > 0.05);
  assert.equal(findings(only({}).save()).speech, 'jaw bone');
});

/** A model with just these targets. A star in a name stands for each side. */
function withTargets(text, sides = ['L', 'R']) {
  const names = text.trim().split(/\s+/).flatMap((name) => (name.includes('*') ? sides.map((side) => name.replace('*', side)) : name));
  return new Model().renameShapes(() => names.shift());
}

const CREATOR = `V_Open V_Explosive V_Dental_Lip V_Tight_O V_Wide V_Affricate Jaw_Open Mouth_Pucker_Up_* Mouth_Pucker_Down_*
  Mouth_Funnel_Up_* Mouth_Funnel_Down_* Mouth_Roll_In_Upper_* Mouth_Roll_In_Lower_* Mouth_Up_Upper_* Mouth_Down_Lower_*`;

for (const [family, model, wanted] of [
  ['Character Creator 4', withTargets(CREATOR), {
    viseme_PP: 'V_Explosive', viseme_FF: 'V_Dental_Lip', viseme_U: 'Jaw_Open V_Tight_O', mouthUpperUpRight: 'Mouth_Up_Upper_R',
    mouthPucker: 'Mouth_Pucker_Down_L Mouth_Pucker_Down_R Mouth_Pucker_Up_L Mouth_Pucker_Up_R',
    mouthRollLower: 'Mouth_Roll_In_Lower_L Mouth_Roll_In_Lower_R' }],
  ['Mixamo', withTargets(`Blink_* BrowsDown_* BrowsUp_* Frown_* EyesWide_* Squint_* MouthNarrow_* NoseScrunch_* UpperLipUp_*
    LowerLipDown_* Smile_*`, ['Left', 'Right']), {
    browDownLeft: 'BrowsDown_Left', browOuterUpRight: 'BrowsUp_Right', mouthFrownLeft: 'Frown_Left', eyeWideLeft: 'EyesWide_Left',
    eyeSquintRight: 'Squint_Right', mouthPucker: 'MouthNarrow_Left MouthNarrow_Right', noseSneerLeft: 'NoseScrunch_Left',
    mouthUpperUpLeft: 'UpperLipUp_Left', mouthLowerDownRight: 'LowerLipDown_Right' }],
  ['Daz', withTargets('head__eCTRLvAA head__eCTRLvM eCTRLvS eCTRLvSH facs_ctrl_vUW eCTRLEyesClosed*'), {
    viseme_aa: 'head__eCTRLvAA', viseme_PP: 'head__eCTRLvM', viseme_SS: 'eCTRLvS', viseme_U: 'facs_ctrl_vUW',
    eyeBlinkRight: 'eCTRLEyesClosedR' }],
  ['Oculus, bare', withTargets('PP FF TH DD kk CH SS nn aa E ih oh ou'), { viseme_aa: 'aa', viseme_PP: 'PP', viseme_I: 'ih' }],
  ['the five vowels', withTargets('A I U E O'), { viseme_aa: 'A', viseme_U: 'U' }],
  ['Japanese models', withTargets('あ い う え お まばたき'), { viseme_aa: 'あ', viseme_E: 'え', eyeBlinkLeft: 'まばたき' }],
]) {
  test(`the shapes of ${family} are all used, each for what it shows`, () => {
    const { shapes, unusedTargets } = findings(model.save());
    for (const [shape, targets] of Object.entries(wanted)) assert.equal(Object.keys(shapes[shape]).sort().join(' '), targets);
    assert.deepEqual(unusedTargets.filter((name) => !/^x\d/.test(name)), []);
  });
}

test('a name that only ends as a short one does is not taken for it', () => {
  const { shapes } = findings(withTargets('Eye_Smile_* Brow_Frown_* Cheek_Squint_L Pose_A Hair_PP Face.Smile_R').save());
  assert.deepEqual(shapes, { mouthSmileRight: { 'Face.Smile_R': 1 }, cheekSquintLeft: { Cheek_Squint_L: 1 } });
});

test("Character Creator's jaw bone, which carries the teeth, keeps in step with the jaw's shape", () => {
  const model = withTargets(CREATOR);
  model.node('jaw').name = 'CC_Base_JawRoot';
  for (const data of [say('amo'), lexeme('JAW_DROP')]) {
    const { frames } = play(model.save(), data);
    assert.ok(frames.some(({ weights }) => weights.Jaw_Open > 0.3));
    for (const { weights, joints } of frames) {
      assert.ok(Math.abs((360 / Math.PI) * Math.asin(joints.jaw?.[0] ?? 0) - 22 * (weights.Jaw_Open ?? 0)) < 0.1);
    }
  }
});

const PRESETS = {
  aa: { from: 'jawOpen' }, ou: { from: 'mouthPucker' }, blinkLeft: { from: 'eyeBlinkLeft' },
  blinkRight: { from: 'eyeBlinkRight' }, lookLeft: { from: 'eyeLookOutLeft' }, sad: { from: 'mouthFrownLeft' },
};
const vrm = (happy, lookAt) => new Model().asVrm({ ...PRESETS, happy: { from: 'mouthSmileLeft', ...happy } }, lookAt);

test("a VRM shows an emotion by its own expression, and by that alone", () => {
  const { rig, frames } = play(vrm().save(), emotion('HAPPINESS', 0.6));
  assert.deepEqual(frames[10].weights, { happy: 0.6 });
  assert.equal(rig.expressions.happy, 'happy');
  assert.ok(rig.morphs.happy.length > 0);
});

test("a VRM's override rules and isBinary are applied", () => {
  const weights = (rules, amount) =>
    atPeak(vrm(rules), [emotion('HAPPINESS', amount), lexeme('EYES_CLOSED'), say('a')]).weights;
  const free = weights({}, 0.25);
  assert.equal(free.blinkLeft, 1);
  assert.deepEqual(weights({ overrideBlink: 'block' }, 0.25), { happy: 0.25, aa: free.aa });
  const blended = weights({ overrideMouth: 'blend', overrideBlink: 'blend' }, 0.25);
  assert.ok(Math.abs(blended.aa - 0.75 * free.aa) < 0.001 && blended.blinkRight === 0.75);
  assert.equal(weights({ isBinary: true, overrideBlink: 'block' }, 0.4).blinkLeft, 1);
  assert.deepEqual(weights({ isBinary: true, overrideBlink: 'blend' }, 0.6), { happy: 1, aa: free.aa });
});

test('no stand-in borrows an expression that would silence speech or blinks', () => {
  const weights = (rules) => atPeak(vrm(rules), [lexeme('LIP_CORNER_PULLER'), lexeme('EYES_CLOSED'), say('a')]).weights;
  assert.ok(weights({}).happy > 0);
  for (const rules of [{ overrideMouth: 'block' }, { overrideBlink: 'block' }, { overrideBlink: 'blend', isBinary: true }]) {
    const { happy, aa, blinkLeft } = weights(rules);
    assert.deepEqual([happy, aa > 0.7, blinkLeft], [undefined, true, 1]);
  }
});

test("a VRM's gaze goes by its lookAt type, within its ranges", () => {
  const degrees = ({ joints }, eye) => (360 / Math.PI) * Math.asin(joints[eye]?.[1] ?? 0);
  const full = degrees(atPeak(new Model(), LOOK_LEFT), 'leftEye');
  const range = (inputMaxValue, outputScale) => ({ inputMaxValue, outputScale });

  const byBones = atPeak(vrm({}, { type: 'bone', rangeMapHorizontalOuter: range(90, 30), rangeMapHorizontalInner: range(5, 4) }), LOOK_LEFT);
  assert.ok(Math.abs(degrees(byBones, 'leftEye') - full / 3) < 0.1 && Math.abs(degrees(byBones, 'rightEye') - 4) < 0.1);
  assert.deepEqual(byBones.weights, {});

  const lookAt = { type: 'expression', rangeMapHorizontalOuter: range(90, 1) };
  const byExpression = atPeak(vrm({}, lookAt), LOOK_LEFT);
  assert.ok(Math.abs(byExpression.weights.lookLeft - full / 90) < 0.002);
  assert.equal(byExpression.joints.leftEye, undefined);
  assert.deepEqual(atPeak(vrm({ overrideLookAt: 'block' }, lookAt), [LOOK_LEFT, emotion('HAPPINESS')]).weights, { happy: 1 });
});

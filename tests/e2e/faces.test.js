// Our shapes reach an avatar's own, by whatever names it has for them, and nothing is driven twice.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HELD, Model, findings, play, save } from './models.js';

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
  const boneless = new Model();
  boneless.node('leftEye').name = boneless.node('rightEye').name = 'x';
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

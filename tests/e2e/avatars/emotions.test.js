// An avatar's own emotions leave room for blinks and speech, and its morph targets are found wherever their names are.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { avatarPath, needsAvatars } from '../../fixtures/avatars.js';
import { HELD, Model, findings, play } from '../models.js';

const happy = (amount) => ({ type: 'face', emotion: 'HAPPINESS', amount, ...HELD, attackPeak: 0.2 });
const SHUT = { type: 'faceLexeme', lexeme: 'EYES_CLOSED', ...HELD };
const say = (text) => ({ type: 'speech', text, phT: [2] });
const weightsOf = (path, ...data) => play(path, data).frames[10].weights;
const assertNear = (actual, wanted) => assert.ok(Math.abs((actual ?? 0) - wanted) < 0.06, `${actual} is not ${wanted}`);

const BASICS = { aa: { from: 'jawOpen' }, blinkLeft: { from: 'eyeBlinkLeft' }, blinkRight: { from: 'eyeBlinkRight' } };
const LAUGH = ['jawOpen', 'eyeBlinkLeft', 'eyeBlinkRight', 'browInnerUp'];
const vrm = (emotion) => new Model().asVrm({ ...BASICS, happy: emotion });

test('a blink covers only what an emotion leaves open', () => {
  const path = vrm({ from: LAUGH }).save();
  for (const amount of [0.25, 0.5, 1]) {
    const weights = weightsOf(path, happy(amount), SHUT);
    assertNear(weights.happy + (weights.blinkLeft ?? 0), 1);
  }
});

for (const [kind, rules] of Object.entries({ plain: {}, binary: { isBinary: true }, blocking: { overrideMouth: 'block' } })) {
  test(`a ${kind} emotion that opens the mouth lets the lips close and move, and keeps its brows`, () => {
    const model = vrm({ from: LAUGH, ...rules });
    const path = model.save();
    const brows = new Model().json.meshes.flatMap(({ extras }, mesh) => {
      const index = extras?.targetNames.indexOf('browInnerUp') ?? -1;
      return index < 0 ? [] : [`x${mesh}_${index}`];
    });
    const closed = weightsOf(path, happy(1), say('m'));
    assert.deepEqual([closed.happy, closed.aa], [undefined, undefined]);
    assert.ok(brows.some((name) => closed[name] > 0.9), JSON.stringify(closed));
    assert.ok(weightsOf(path, happy(1), say('a')).aa > 0.6);
    assert.deepEqual(weightsOf(path, happy(1)), { happy: 1 });
  });
}

test('a smile that leaves the eyes open and the mouth shut is left alone', () => {
  const weights = weightsOf(vrm({ from: ['mouthSmileLeft', 'mouthSmileRight'] }).save(), happy(1), SHUT, say('m'));
  assert.deepEqual(weights, { happy: 1, blinkLeft: 1, blinkRight: 1 });
});

test('a happy vroid keeps her eyes in a blink, and her smiling eyes while her lips close', needsAvatars('vroid.vrm'), () => {
  const path = avatarPath('vroid.vrm');
  assert.deepEqual(weightsOf(path, happy(1), SHUT), { happy: 1 });
  assertNear(weightsOf(path, happy(0.5), SHUT).blinkLeft, 0.5);
  assert.deepEqual(weightsOf(path, happy(1), say('m'), SHUT), { Fcl_BRW_Joy: 1, Fcl_EYE_Joy: 1 });
});

test("a plain model's targets that are named as emotions show them", () => {
  const path = new Model().renameShapes((name) => ({ mouthSmileLeft: 'Happy' })[name]).save();
  assert.deepEqual(weightsOf(path, happy(1)), { Happy: 1 });
});

test('morph targets may be named on their accessors, as FBX2glTF does', () => {
  const model = new Model();
  for (const mesh of model.json.meshes.filter(({ extras }) => extras)) {
    mesh.primitives[0].targets.forEach(({ POSITION }, index) => (model.json.accessors[POSITION].name = mesh.extras.targetNames[index]));
    delete mesh.extras;
  }
  const [found, wanted] = [model, new Model()].map((each) => findings(each.save()));
  assert.deepEqual(found, wanted);
  assert.ok(play(model.save(), []).rig.morphs.jawOpen.length > 0);
});

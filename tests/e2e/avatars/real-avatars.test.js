// Whole avatars: our own fixtures, and those that other people made. The heights of brunette's sites are those
// that the sign judge measured.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addPane, avatarPath, needsAvatars } from '../../fixtures/avatars.js';
import { HELD, Model, apart, carry, findings, jointsOf, play } from '../models.js';

const MEASURED = { head: 'measured', trunk: 'measured', hands: 'measured' };

for (const [file, wanted] of Object.entries({
  'posed.glb': { bones: 55, speech: 'visemes', gaze: 'bones', open: /^viseme_aa$/, lids: /^eyeBlinkLeft$/ },
  'turned.vrm': { bones: 46, speech: 'visemes', gaze: 'shapes', open: /^A$/, lids: /^Blink_L$/ },
  'bare.vrm': { bones: 22, speech: 'nothing', gaze: 'nothing', warning: /^.*face cannot move.*no known names.*\n$/ },
  'brunette.glb': { bones: 54, speech: 'visemes', gaze: 'bones', open: /^viseme_aa$/, lids: /^eyeBlinkLeft$/ },
  'valid-casual.glb': { bones: 54, speech: 'visemes', gaze: 'bones', open: /^h_teeth\.t_AE_AA_h$/, lids: /\.LeyeClose_h$/ },
  'godette.vrm': { bones: 45, speech: 'visemes', gaze: 'shapes', open: /^A$/, lids: /^Blink_L$/ },
  'banana.vrm': { bones: 52, speech: 'visemes', gaze: 'nothing', open: /vrc_v_aa$/, lids: /vrc_blink$/ },
  'minimal.vrm': { bones: 19, speech: 'nothing', gaze: 'nothing' },
  'vroid.vrm': { bones: 54, speech: 'visemes', gaze: 'bones', open: /^aa$/, lids: /^blinkLeft$/ },
  'cesium-man.glb': { bones: 19, speech: 'nothing', gaze: 'nothing' },
  'rogue.glb': { bones: 18, speech: 'nothing', gaze: 'nothing' },
})) {
  test(`${file} is found, measured and moved`, needsAvatars(file), () => {
    const { bones, speech, gaze, surface, sites, warnings } = findings(avatarPath(file));
    assert.deepEqual([Object.keys(bones).length, speech, gaze, surface], [wanted.bones, wanted.speech, wanted.gaze, MEASURED]);
    assert.match(warnings, wanted.warning ?? /^$/);
    const downward = ['HEAD_TOP', 'FOREHEAD', 'EYES_LINE', 'NOSE', 'MOUTH', 'CHIN', 'UNDER_CHIN', 'CHEST', 'STOMACH']
      .map((name) => sites[name].point[1]);
    assert.deepEqual(downward, [...downward].sort((a, b) => b - a));
    assert.ok(sites.leftIndexTip[0] > 0.5 && sites.NOSE.point[2] > sites.EAR_LEFT.point[2] + 0.05, 'it faces +Z');

    const { weights } = play(avatarPath(file), [
      { type: 'speech', text: 'a', phT: [2] }, { type: 'faceLexeme', lexeme: 'EYES_CLOSED', ...HELD },
    ]).frames[10];
    const weightOf = (pattern) => Object.entries(weights).find(([name]) => pattern.test(name))?.[1];
    assert.ok(wanted.open ? weightOf(wanted.open) > 0.6 && weightOf(wanted.lids) === 1 : Object.keys(weights).length === 0);
  });
}

test("glasses and compression leave the face's sites where they were", () => {
  const [plain, dressed] = [new Model().save(), avatarPath('posed.glb')].map((path) => findings(path).sites);
  for (const name of ['FOREHEAD', 'EYE_LEFT', 'NOSE', 'CHEEK_LEFT', 'CHIN']) {
    assert.ok(apart(plain[name].point, dressed[name].point) < 0.005, `${name} is at ${dressed[name].point}`);
  }
});

test('what a hand holds is not measured as the hand', () => {
  const tipOf = (model) => findings(model.removeBones(/Thumb|Index|Middle|Ring|Little/).save()).sites.rightMiddleTip;
  const armed = addPane(new Model(), 'rightHand', [-0.3, -0.02, 0], [0, 0.02, 0]);
  assert.deepEqual(tipOf(armed), tipOf(new Model()));
});

test("rogue's hands are measured as they are with its weapons taken away", needsAvatars('rogue.glb'), () => {
  const unarmed = new Model(avatarPath('rogue.glb'));
  for (const node of unarmed.json.nodes.filter(({ name }) => /Knife|Crossbow|Throwable/.test(name))) delete node.mesh;
  assert.deepEqual(findings(avatarPath('rogue.glb')).sites, findings(unarmed.save()).sites);
});

test("brunette's sites are on her skin, behind her glasses and her fringe", needsAvatars('brunette.glb'), () => {
  const { sites, height } = findings(avatarPath('brunette.glb'));
  for (const [name, y] of Object.entries({ FOREHEAD: 1.675, NOSE: 1.605, CHEEK_LEFT: 1.58, MOUTH: 1.565, CHIN: 1.53 })) {
    assert.ok(Math.abs(sites[name].point[1] - y) < 0.012, `${name} is at ${sites[name].point}`);
  }
  assert.ok(sites.EYE_LEFT.point[2] < 0.13 && sites.FOREHEAD.point[2] < 0.14 && height < 1.75);
});

for (const file of ['posed.glb', 'turned.vrm', 'brunette.glb', 'valid-casual.glb', 'godette.vrm', 'banana.vrm']) {
  test(`on ${file}, pinches close and the two hands' fingertips meet`, needsAvatars(file), () => {
    const { sites } = findings(avatarPath(file));
    const pinches = [['PINCH_12', 'Index'], ['PINCH_12_OPEN', 'Index'], ['PINCH_ALL', 'Middle']];
    for (const [handshape, finger] of pinches) {
      const { rig, frames } = play(avatarPath(file), [
        { type: 'gesture', ...HELD, hand: 'BOTH', lrSym: true, locationBodyArm: 'CHEST', side: 'R', distance: 0.4, handshape },
        { type: 'gesture', ...HELD, hand: 'BOTH', handConstellation: true },
      ]);
      const joints = jointsOf(rig, frames[15]);
      const tip = (name) => carry(joints[`${name}Distal`], sites[`${name}Tip`]);
      for (const [one, other] of [['leftThumb', `left${finger}`], ['rightThumb', `right${finger}`], ['leftIndex', 'rightIndex']]) {
        const gap = tip(one).distanceTo(tip(other));
        assert.ok(gap < 0.012, `${handshape}: ${one} is ${gap} m from ${other}`);
      }
    }
  });
}

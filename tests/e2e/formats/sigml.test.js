// What the character does with Gestural SiGML.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AT_CHEST, FIST, UP, degreesBetween, legsOf, manual, perform, randomMotions, repeated, sigml, sign } from '../signing.js';
import { jsonLines, run } from '../support.js';

const signed = (...parts) => perform(sigml(sign(manual(...parts))));
const tiers = (inner) => sigml(sign(`<sign_nonmanual>${inner}</sign_nonmanual>`));

function assertNear(actual, expected, tolerance, label) {
  const isNear = actual.length === expected.length && actual.every((value, i) => Math.abs(value - expected[i]) <= tolerance);
  assert.ok(isNear, `${label}: ${actual} is not ${expected}`);
}

test('each kind of repetition takes the hand its own way', () => {
  for (const [attributes, legs] of [
    ['repetition="fromstart"', [12, -12, 12]],
    ['repetition="fromstart_several"', [12, -12, 12, -12, 12]],
    ['repetition="reverse"', [12, -12]],
    ['repetition="reverse" second_repetition="reverse"', [12, -12, 12, -12]],
    ['repetition="tofroto"', [12, -12, 12]],
    ['repetition="continue"', [24]],
    ['repetition="continue_several"', [36]],
    ['repetition="fromstart" repetition_baseshift="d"', [12, -20, 12]],
    ['repetition="fromstart" repetition_incrdecr="increasing"', [12, -12, 16]],
  ]) {
    assertNear(legsOf(signed(repeated(attributes)).held('rightHand'), 'y'), legs, 2, attributes);
  }
});

test('to and fro retraces a curve, where a repetition from the start goes straight back', () => {
  const arch = '<directedmotion direction="r" curve="u" size="big"/>';
  const rises = (kind) => legsOf(signed(repeated(`repetition="${kind}"`, arch)).held('rightHand'), 'y').filter((leg) => leg > 0);
  assertNear(rises('tofroto'), [7, 7, 7], 2, 'tofroto');
  assertNear(rises('fromstart'), [7, 7], 2, 'fromstart');
});

test('a repetition restores the place and the handshape that its motion changed', () => {
  const tap = `<tgt_motion>${UP}<handconfig handshape="flat"/><location_bodyarm location="head" side="right_beside"/></tgt_motion>`;
  for (const kind of ['fromstart', 'tofroto']) {
    const { held, frames } = signed(repeated(`repetition="${kind}"`, tap));
    const [rise, ...rest] = legsOf(held('rightHand'), 'y');
    assert.ok(rise > 15);
    assertNear(rest, [-rise, rise], 3, kind);
    const curls = frames.slice(11, -12).map(({ joints }) => ({ y: degreesBetween(joints.rightIndexProximal) }));
    assert.deepEqual(legsOf(curls, 'y', 40).map(Math.sign), [-1, 1, -1], kind);
  }
});

test('each symmetry turns the left hand round in its own axis alone', () => {
  for (const [flag, mirrored] of [['', ''], ['lr_symm', 'x'], ['ud_symm', 'y'], ['oi_symm', 'z']]) {
    const { held } = signed('<directedmotion direction="uor"/>', `both_hands ${flag}`);
    for (const [axis, way] of Object.entries({ x: -7, y: 7, z: 7 })) {
      assertNear(legsOf(held('rightHand'), axis), [way], 2, `${flag} right ${axis}`);
      assertNear(legsOf(held('leftHand'), axis), [axis === mirrored ? -way : way], 2, `${flag} left ${axis}`);
    }
  }
});

test('with lr_symm, curves, ellipses, zigzags and wrist motions are mirror images', () => {
  const { held } = signed(`<directedmotion direction="dr" curve="u"/><circularmotion axis="ol" start="ur" end="d" ellipse_direction="ul"/>
    <directedmotion direction="u" zigzag_style="wavy"/><wristmotion motion="stircw"/><wristmotion motion="swinging"/>`, 'both_hands lr_symm');
  const left = held('leftMiddleProximal');
  held('rightMiddleProximal').forEach((right, index) => assert.ok(right.setX(-right.x).distanceTo(left[index]) < 1, `frame ${index}`));
});

test('hands that alternate go opposite ways, and swapped hands take turns', () => {
  const circle = '<circularmotion axis="l"/>';
  for (const [motion, flag] of [
    [repeated('repetition="fromstart_several" alternating="true"'), ''],
    [repeated('repetition="fromstart_several"'), 'outofphase'],
    [repeated('repetition="fromstart"', circle), 'outofphase'],
    [UP, 'outofphase'],
  ]) {
    const { held } = signed(motion, `both_hands lr_symm ${flag}`);
    const [right, left] = ['rightHand', 'leftHand'].map((hand) => held(hand).map(({ y }, i, all) => y - (all[i - 1]?.y ?? y)));
    const together = right.map((step, index) => step * left[index]).filter((product) => Math.abs(product) > 0.5);
    assert.ok(together.length > 2 && together.every((product) => product < 0), `${motion}: ${together}`);
  }
  const { held } = signed(repeated('repetition="swap"', `<split_motion>${UP}<nomotion/></split_motion>`), 'both_hands');
  assertNear(legsOf(held('rightHand'), 'y'), [12, -12], 2, 'right');
  assertNear(legsOf(held('leftHand'), 'y'), [12], 2, 'left');
});

test('a motion with a target ends there, whatever its own length', () => {
  const chin = '<location_bodyarm location="chin" contact="touch"><location_hand digits="2" location="tip"/></location_bodyarm>';
  const pointing = '<handconfig handshape="finger2" extfidir="u" palmor="u"/>';
  const there = signed('', '', pointing + chin).held('rightIndexDistal').at(-1);
  for (const motion of [
    `<tgt_motion>${UP}${chin}</tgt_motion>`,
    `<par_motion>${UP}<tgt_motion><changeposture/>${chin}</tgt_motion></par_motion>`,
    `<tgt_motion><circularmotion axis="o" start="d" end="u"/>${chin}</tgt_motion>`,
  ]) {
    assert.ok(signed(motion, '', pointing + AT_CHEST).held('rightIndexDistal').at(-1).distanceTo(there) < 1.5, motion);
  }
});

test('a hand that a later part of the sign does not use drops, unless it is held over', () => {
  const heightAtEnd = (flag) => perform(sigml(sign(`<sign_manual>${manual('', 'both_hands')}${manual(UP + UP, flag)}</sign_manual>`)))
    .held('leftHand').at(-1).y;
  assert.ok(heightAtEnd('holdover') - heightAtEnd('') > 25);
});

test('a sign is the same whatever the config, and leaves the config as it was', () => {
  const config = JSON.stringify({ type: 'gesture', config: { dominant: 'LEFT', handshapeBendRange: 2 } });
  const meeting = `<handconfig handshape="flat" bend2="220" extfidir="ol" palmor="l"/><handconstellation contact="touch">
    <location_hand location="palm"/><location_hand digits="3" location="tip"/></handconstellation>`;
  const text = sigml(sign(manual('<directedmotion direction="ur"/>', 'both_hands lr_symm', meeting)));
  const [plain, configured] = [text, config + text].map((input) => perform(input, '--duration', '2'));
  for (const joint of ['leftIndexDistal', 'rightIndexDistal']) {
    assert.ok(plain.held(joint).at(-1).distanceTo(configured.held(joint).at(-1)) < 0.5, joint);
  }
  const { path } = perform(`${config}${text}{"type":"gesture","at":3,"locationBodyArm":"HEAD_TOP"}`);
  assert.ok(path('leftHand')[74].y - path('rightHand')[74].y > 50);
});

test('the non-manual tiers move the face, the eyes, the head, the shoulders and the trunk at once', () => {
  const { frames } = perform(tiers(`<facialexpr_tier><facial_expr_par><eye_brows movement="RB"/><nose movement="WR"/></facial_expr_par></facialexpr_tier>
    <eyegaze_tier><eye_gaze direction="LE"/></eyegaze_tier><head_tier><head_movement movement="TL"/></head_tier>
    <shoulder_tier><shoulder_movement movement="UR"/></shoulder_tier><body_tier><body_movement movement="RR"/></body_tier>
    <mouthing_tier><mouth_gesture movement="C01"/></mouthing_tier>`));
  const { weights, joints } = frames.find(({ t }) => t === 0.8);
  for (const name of ['browInnerUp', 'noseSneerLeft', 'cheekPuff', 'eyeLookOutLeft']) assert.ok(weights[name] > 0.3, name);
  for (const name of ['head', 'rightShoulder', 'spine']) assert.ok(degreesBetween(frames[0].joints[name], joints[name]) > 2, name);
  assert.ok(degreesBetween(frames[0].joints.leftShoulder, joints.leftShoulder) < 2);
});

test('SAMPA is mouthed as SAMPA, where its letters mean something else in ARPABET', () => {
  const peak = (picture, name) => Math.max(...perform(tiers(`<mouthing_tier><mouth_picture picture="${picture}"/></mouthing_tier>`))
    .frames.map(({ weights }) => weights[name] ?? 0));
  assert.ok(peak('y::', 'mouthPucker') > peak('j::', 'mouthPucker') + 0.2);
  assert.ok(peak('{::', 'jawOpen') > peak('x::', 'jawOpen') + 0.1);
});

test('signs in one file follow each other without a rest, and documents queue', () => {
  const [two, one] = [manual(UP, 'both_hands'), manual(UP + UP)].map((inner) => sign(inner));
  const { held, path } = perform(sigml(two, one, two));
  for (const hand of ['rightHand', 'leftHand']) assert.ok(held(hand).every((place) => place.distanceTo(path(hand)[0]) > 15), hand);
  const [first, second] = perform(sigml(one) + sigml(two)).ofType('accepted');
  assert.equal(second.start, first.end);
});

test('what cannot be played is named with its place, and the rest plays', () => {
  const { accepted, held } = perform(`<sigml>
<hns_sign gloss="TOKENS"><hamnosys_manual><hamfist/></hamnosys_manual></hns_sign>
<hamgestural_sign><sign_manual>${FIST}${AT_CHEST}
  <nonman_motion/>
    <directedmotion direction="u" size="smal" bouncing="true"/>
      <tgt_motion><changeposture/><handconfig extfidir="u" second_extfidir="d"/></tgt_motion>
</sign_manual></hamgestural_sign></sigml>`);
  assert.deepEqual(accepted.warnings.map(({ path, message }) => `${path}: ${message.split(';')[0]}`), [
    'line 2, column 1: the sign "TOKENS" is in HamNoSys tokens (<hns_sign>), and is not played',
    'line 4, column 3: <nonman_motion> is not played inside <sign_manual>',
    'line 5, column 5: the attribute "bouncing" of <directedmotion> is not played',
    'line 5, column 5: size="smal" of <directedmotion> is unknown, and is ignored',
    'line 6, column 35: opposite directions have no midpoint',
  ]);
  assert.ok(legsOf(held('rightHand'), 'y')[0] >= 10);
});

test('a document at the limit of behaviours is read, and a fault in its last sign is traced to its line', () => {
  const posture = '<handconfig handshape="flat" extfidir="u" palmor="d"/><location_bodyarm location="chest"/>';
  const lines = Array(4000).fill(sign(manual(UP, '', posture)));
  lines[3999] = lines[3999].replace('<handconfig', '\n<handconfig second_extfidir="d"');
  const { status, stdout } = run(['check', '-'], `<sigml>${lines.join('\n')}</sigml>`);
  assert.equal(status, 0);
  assert.match(stdout, /^standard input:4001: warning: line 4001, column 1: opposite directions have no midpoint.*\n.* 1 warning\n$/);
  assert.match(run(['check', '-'], sigml(...lines, lines[0])).stdout, /past the limit of 20000 behaviours/);
});

test('repetitions that multiply are refused at a limit', () => {
  const nested = (motion) => Array(25).fill().reduce((inner) => repeated('repetition="fromstart_several"', inner), motion);
  for (const [motion, limit] of [[UP, /1000 moves/], ['<fingerplay/>', /120 seconds/]]) {
    const { status, stdout } = run(['check', '-'], sigml(sign(manual(UP)), sign(manual(nested(motion)))));
    assert.equal(status, 1);
    assert.match(stdout, limit);
  }
});

test('random signs lower to messages without a warning, and mirrored ones to mirror images', () => {
  const signs = randomMotions(300).map((motion) => sigml(sign(manual(motion, 'both_hands lr_symm'))));
  const { stdout, stderr } = run(['convert', '-'], signs.join('\n'));
  assert.equal(stderr, '');
  const flipped = (letters) => letters?.replace(/[LR]/g, (letter) => (letter === 'L' ? 'R' : 'L'));
  jsonLines(stdout).forEach(({ data }, index) => {
    const of = (hand, spell) => data.filter((gesture) => gesture.hand === hand)
      .map((g) => JSON.stringify([g.start, g.attackPeak, g.distance, ...[g.direction, g.curve, g.extfidir, g.side].map(spell)])).sort();
    assert.deepEqual(of('LEFT', flipped), of('RIGHT', (letters) => letters), signs[index]);
  });
});

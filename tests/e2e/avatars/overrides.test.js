import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { HELD, Model, TOUCH_CHIN, apart, carry, findings, jointsOf, play, save } from '../models.js';
import { inProject, run } from '../support.js';

const model = new Model().save('plain.glb');
const using = (overrides) => ['--overrides', save('overrides.json', overrides)];
const JAW_DROP = { type: 'faceLexeme', lexeme: 'JAW_DROP', ...HELD };

test('bones are given by name or index, and taken away by null', () => {
  const odd = new Model();
  odd.node('head').name = 'Kopf';
  odd.node('rightHand').name = 'Rechte';
  const path = odd.save();
  const found = findings(path, ...using({ version: 1, bones: { head: 'Kopf', rightHand: odd.index('rightHand'), jaw: null } }));
  assert.deepEqual(found.missingBones, ['jaw']);
  assert.ok(apart(found.sites.CHIN.point, findings(model).sites.CHIN.point) < 1e-4);
});

test('a bone that is given outranks the shape, and the rest are found round it', () => {
  const odd = new Model().stripNames();
  const nodeOf = (bones, joint) => findings(odd.save('odd.glb'), ...using({ bones })).bones[joint].node;
  assert.equal(nodeOf({ head: odd.index('neck') }, 'head'), odd.index('neck'));
  assert.equal(nodeOf({ leftHand: odd.index('rightHand') }, 'leftFoot'), odd.index('rightFoot'));
});

test('shapes are pointed at other targets, scaled and silenced', () => {
  const weights = (overrides) => play(model, JAW_DROP, ...using(overrides)).frames[10].weights;
  assert.deepEqual(weights({}), { jawOpen: 0.6 });
  assert.deepEqual(weights({ gains: { jawOpen: 1.5 } }), { jawOpen: 0.9 });
  assert.deepEqual(weights({ gains: { jawOpen: 5 } }), { jawOpen: 1 });
  assert.deepEqual(weights({ shapes: { jawOpen: 'cheekPuff' } }), { cheekPuff: 0.6 });
  assert.deepEqual(weights({ shapes: { jawOpen: { jawLeft: 0.5, tongueOut: 1 } } }), { jawLeft: 0.3, tongueOut: 0.6 });
  assert.deepEqual(weights({ shapes: { jawOpen: null } }), {});
  assert.ok(play(model, JAW_DROP, ...using({ jawDegrees: 20 })).frames[10].joints.jaw[0] > 0.1);
});

test('a gain reaches the stand-ins that borrow its shape, and a stand-in takes one of its own', () => {
  const vowel = new Model().renameShapes((name) => ({ jawOpen: 'viseme_aa' })[name]).save();
  const { shapes, standIns } = findings(vowel, ...using({ gains: { viseme_aa: 0.5, viseme_E: 2 } }));
  assert.deepEqual([shapes.viseme_aa, standIns.jawOpen, standIns.viseme_E, standIns.viseme_I].map(({ viseme_aa }) => viseme_aa),
    [0.5, 0.5, 0.55, 0.33]);
  assert.match(run(['rig', ...using({ gaze: 'shapes' }), vowel]).stderr, /error: \/gaze: the model has no eyeLook shapes/);
});

test('the hand goes to a site, and touches with a fingertip, that overrides moved', () => {
  const sites = { CHIN: [0.02, 1.47, 0.14], rightIndexTip: [-0.91, 1.41, 0.007] };
  const { rig, frames } = play(model, TOUCH_CHIN, ...using({ sites }));
  assert.ok(apart(carry(jointsOf(rig, frames[15]).rightIndexDistal, sites.rightIndexTip), sites.CHIN) < 0.003);
});

test("the report's own sites and shapes can be pasted in, and change nothing", () => {
  const { sites, shapes } = findings(model);
  const again = findings(model, ...using({ sites, shapes }));
  assert.deepEqual([again.shapes, again.sites.CHIN, again.sites.leftThumbTip], [shapes, sites.CHIN, sites.leftThumbTip]);
});

test('scale says what a unit is', () => {
  const inches = new Model().wrap({ scale: Array(3).fill(1 / 0.0254) }).save();
  assert.ok(Math.abs(findings(inches, ...using({ scale: 0.0254 })).height - findings(model).height) < 0.001);
});

test('the example is of version 1 and loads without a warning, also with a BOM, CRLF and loose spellings', () => {
  const text = readFileSync(inProject('examples/avatars/overrides.json'), 'utf8');
  const clean = findings(model, ...using(text));
  assert.equal(clean.warnings, '');
  assert.notDeepEqual(clean, findings(model));
  const sloppy = `\ufeff${text.replaceAll('\n', '\r\n').replace('"gains"', '"Gains"').replace('CHIN', 'chin').replace('1.3', '"1.3"')}`;
  assert.deepEqual(findings(model, ...using(sloppy)), clean);
});

test('each mistake is reported with its place and its cause', () => {
  for (const [overrides, message] of [
    ['{"bones": {},}', /not JSON at line 1, column \d+: .*comma/],
    ['', /the file is empty/],
    ['{"bones": {', /the file ends before/],
    [{ speech: 'visemes' }, /\/speech: the model has no visemes/],
    [{ gaze: 'bones', bones: { leftEye: null, rightEye: null } }, /\/gaze: the model has no eye bones/],
    ['[]', /expected an object/],
    [{ version: 2 }, /\/version: version 2 is for a later bmld/],
    [{ bones: { haed: 'head' } }, /\/bones\/haed: .*the nearest is "head"/],
    [{ bones: { head: 'Kopf' } }, /\/bones\/head: there is no node "Kopf"/],
    [{ bones: { head: 9999 } }, /\/bones\/head: expected the name or the index of a node/],
    [{ bones: [] }, /\/bones: expected an object/],
    [{ shapes: { jawOpn: 'jawOpen' } }, /\/shapes\/jawOpn: .*the nearest is "jawOpen"/],
    [{ shapes: { jawOpen: { cheekPuf: 1 } } }, /\/shapes\/jawOpen\/cheekPuf: .*the nearest is "cheekPuff"/],
    [{ gains: { jawOpen: 'lots' } }, /\/gains\/jawOpen: expected a number/],
    [{ sites: { CHIN: [0, 150, 10] } }, /\/sites\/CHIN\/1: /],
    [{ sites: { CHIN: { outward: [0, 0, 0] } } }, /\/sites\/CHIN\/outward: expected a direction/],
    [{ sites: { EAR: [0, 1, 0] } }, /\/sites\/EAR: there is no site "EAR"/],
    [{ speech: 'bones' }, /\/speech: /],
  ]) {
    const { status, stderr } = run(['rig', ...using(overrides), model]);
    assert.equal(status, 1, stderr);
    assert.match(stderr, new RegExp(`overrides\\.json: error: ${message.source.startsWith('\\/') ? '' : '.*'}${message.source}`));
  }
  assert.match(findings(model, ...using({ gain: {} })).warnings, /warning: \/gain: unknown key.*"gains"/);
});

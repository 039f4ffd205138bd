// The puppet in each form that the reader tells apart, laid out as tests/fuzz/avatars.c reads it.
import { readFileSync } from 'node:fs';
import { Model, save, seeded, turn } from '../../e2e/models.js';
import { inProject } from '../../e2e/support.js';
import { puppet } from './puppet.js';

const path = save('puppet.glb', Model.prototype.glb.call(puppet()));
const RANGE = { inputMaxValue: 90, outputScale: 1 };
const MIXAMO = { UpperArm: 'Arm', LowerArm: 'ForeArm', UpperLeg: 'UpLeg', LowerLeg: 'Leg', IndexProximal: 'HandIndex1' };

const OVERRIDES = [
  { version: 1 },
  { bones: { jaw: null, head: 'head', leftEye: 6 }, scale: 1, jawDegrees: 10, gaze: 'shapes', speech: 'visemes' },
  { shapes: { cheekPuff: { jawOpen: 1 }, mouthPucker: 'viseme_aa', browInnerUp: null }, gains: { jawOpen: 1.3 } },
  { sites: { CHIN: [0, 1.5, 0.1], leftIndexTip: [0.8, 1.4, 0], CHEST: { point: [0, 1.3, 0.1], outward: [0, 0, 1], LL: [0.1, 1.3, 0.1] } } },
  JSON.parse(readFileSync(inProject('examples/avatars/overrides.json'), 'utf8')),
];

function oldVrm(model) {
  const humanBones = model.originalNames.slice(0, 55).map((bone, node) => ({ bone, node }));
  const blendShapeGroups = ['a', 'joy', 'blink'].map((presetName, index) =>
    ({ name: presetName, presetName, isBinary: false, binds: [{ mesh: 0, index, weight: 100 }] }));
  const firstPerson = { lookAtTypeName: 'Bone', lookAtVerticalUp: { xRange: 90, yRange: 10 } };
  model.json.extensions = { VRM: { humanoid: { humanBones }, blendShapeMaster: { blendShapeGroups }, firstPerson } };
  model.wrap({ rotation: [0, 1, 0, 0] });
}

const compressed = (view, mode, byteStride) => ({ json }) => {
  const slice = json.bufferViews[view];
  slice.extensions = { EXT_meshopt_compression: { ...slice, mode, byteStride, count: 3, filter: 'EXPONENTIAL' } };
};

const FORMS = [
  () => {},
  (model) => model.asVrm(
    { aa: { from: 'jawOpen' }, happy: { from: 'mouthSmileLeft', overrideMouth: 'blend', isBinary: true }, lookUp: { from: 'eyeLookUpLeft' } },
    { type: 'expression', rangeMapVerticalUp: RANGE, rangeMapHorizontalInner: RANGE }),
  oldVrm,
  (model) => model.renameBones(({ side = '', part }) => `mixamorig:${side}_${MIXAMO[part] ?? part}`),
  (model) => model.renameBones(({ side, part }) => `DEF-${part}${side ? `.${side[0]}` : ''}`).addBone('ORG-chest', 0, 'chest'),
  (model) => model.renameBones(({ part, index }) => (part === 'head' ? part : `n${index}`)),
  (model) => model.renameBones(({ index }) => `n${index}`),
  (model) => model.pose('leftUpperArm', turn([0, 0, 1], -45)).wrap({ scale: [100, 100, 100] }),
  (model) => model.wrap({ matrix: [1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1] }),
  (model) => model.move(model.index('leftUpperArm'), 0).insertAbove('leftHand', { name: 'twist', scale: [2, 2, 2] }),
  (model) => model.scrambleAxes(seeded(1)),
  (model) => model.scrambleAxes(seeded(2)).move(model.index('head'), 0).move(model.index('rightHand'), 1).wrap({ scale: [1, 1, 1] }),
  ({ json, binary }) => (json.buffers[0].uri = `data:application/octet-stream;base64,${binary.toString('base64')}`),
  ({ json }) => (json.images = [{ uri: 'a%20b/./c.png' }, { bufferView: 0 }]),
  ({ json }) => (json.meshes[1].primitives[0].extensions = { KHR_draco_mesh_compression: {} }),
  compressed(0, 'ATTRIBUTES', 12),
  compressed(3, 'TRIANGLES', 2),
  compressed(3, 'INDICES', 4),
];

const line = (json) => Buffer.from(`${JSON.stringify(json)}\n`);

function seed(overrides, form) {
  const model = new Model(path);
  model.json.buffers[0].uri = 'puppet.bin';
  form(model);
  return Buffer.concat([line(overrides), line(model.json), model.binary]);
}

export const avatars = [
  ...FORMS.map((form) => seed(OVERRIDES[0], form)),
  ...OVERRIDES.map((overrides) => seed(overrides, FORMS[0])),
  Buffer.concat([line(OVERRIDES[0]), readFileSync(path)]),
];

// What a model has past a fixed limit is ignored with one warning, which names the limit.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Model, findings } from '../models.js';

const numbered = (count, naming) => Array.from({ length: count }, (_, number) => naming(number));

/** Replaces the built-in model's shapes: adds a mesh with no vertices for each list of names. */
function withShapes(...meshes) {
  const model = new Model();
  const { json } = model;
  for (const mesh of json.meshes) {
    delete mesh.extras;
    for (const primitive of mesh.primitives) delete primitive.targets;
  }
  for (const targetNames of meshes) {
    const mesh = json.meshes.push({ extras: { targetNames }, primitives: [{ targets: targetNames.map(() => ({})) }] }) - 1;
    json.scenes[0].nodes.push(json.nodes.push({ mesh }) - 1);
  }
  return model;
}

function assertOneWarning(warnings, pattern) {
  assert.match(warnings, /^[^\n]*: warning: [^\n]*\n$/);
  assert.match(warnings, pattern);
}

// Each model has a jawOpen as its last target, which is the `count`th of what the limit counts.
for (const [limit, unit, modelOf] of [
  [2000, 'names', (count) => withShapes(numbered(count - 1, (n) => `x${n}`), ['jawOpen'])],
  [2000, 'morph targets in a mesh', (count) => withShapes([...numbered(count - 1, () => 'x'), 'jawOpen'])],
  [100_000, 'morph targets in all meshes', (count) =>
    withShapes(...numbered(50, (mesh) => numbered(mesh ? 2000 : count - 98_001, () => 'x')), ['jawOpen'])],
  [256, 'bytes in a name', (count) => withShapes(['_jawOpen'.padStart(count, 'x')])],
]) {
  test(`a face target past ${limit} ${unit} gets a warning, and one at the limit works`, () => {
    const within = findings(modelOf(limit).save());
    assert.deepEqual([within.speech, within.warnings], ['shapes', '']);
    const past = findings(modelOf(limit + 1).save());
    assert.equal(past.shapes.jawOpen, undefined);
    assertOneWarning(past.warnings, new RegExp(`/meshes/\\d+: face targets past the limit of ${limit} ${unit} are ignored`));
  });
}

test('many names past the limit get one warning, which gives the first of them', () => {
  const model = withShapes(numbered(2000, (n) => `x${n}`), numbered(500, (n) => `y${n}`));
  assertOneWarning(findings(model.save()).warnings, /2000 names are ignored, starting with y0\n/);
});

test("a VRM's expression past the limit of names gets the warning too", () => {
  const model = withShapes(numbered(2000, (n) => `x${n}`)).asVrm({ aa: { from: 'x0' } });
  assertOneWarning(findings(model.save()).warnings, /2000 names are ignored, starting with aa\n/);
});

test('a shape moves its first 64 matches, and more get a warning', () => {
  const matched = (count) => findings(withShapes(...numbered(count, (n) => [`part${n}.jawOpen`])).save());
  const [within, past] = [matched(64), matched(70)];
  assert.deepEqual([Object.keys(within.shapes.jawOpen).length, within.warnings], [64, '']);
  assert.deepEqual(past.shapes.jawOpen, within.shapes.jawOpen);
  assertOneWarning(past.warnings, /limit of 64 matches of one shape's name are ignored, starting with part64\.jawOpen/);
});

test('a name within the limit matches, however long its prefix is', () => {
  const { bones } = findings(new Model().save());
  for (const letters of [93, 190]) {
    const prefix = `${'x'.repeat(letters)}_`;
    const model = withShapes([`${prefix}jawOpen`]);
    const found = findings(model.renameBones(({ index }) => prefix + model.originalNames[index]).save());
    assert.deepEqual([Object.keys(found.bones), found.speech, found.warnings], [Object.keys(bones), 'shapes', '']);
  }
});

test("a node's name past 256 bytes gets a warning", () => {
  const named = (bytes) => {
    const model = new Model();
    model.node('head').name = '_head'.padStart(bytes, 'x');
    return findings(model.save());
  };
  assert.equal(named(256).warnings, '');
  assertOneWarning(named(257).warnings, /\/nodes\/5: .*past the limit of 256 bytes/);
});

test('past 10,000 bones, names alone find the limbs, with a warning', () => {
  const withBones = (count) => {
    const model = new Model();
    const extra = Array.from({ length: count - 55 }, () => model.json.nodes.push({}) - 1);
    model.json.skins.push({ joints: extra });
    model.json.scenes[0].nodes.push(...extra);
    return findings(model.save());
  };
  assert.equal(withBones(10000).warnings, '');
  const { warnings, missingBones } = withBones(10001);
  assertOneWarning(warnings, /past the limit of 10000 bones/);
  assert.deepEqual(missingBones, []);
});

test('skin weights past 4 for a vertex get a warning', () => {
  const model = new Model();
  const { attributes } = model.json.meshes[0].primitives[0];
  Object.assign(attributes, { JOINTS_1: attributes.JOINTS_0, WEIGHTS_1: attributes.WEIGHTS_0 });
  assertOneWarning(findings(model.save()).warnings, /skin weights past the limit of 4 for each vertex/);
});

test('a morph target too large to locate the eyes by gets a warning, and the mesh is still measured', () => {
  const model = new Model();
  const { meshes, accessors } = model.json;
  const { extras, primitives } = meshes.find((mesh) => mesh.extras?.targetNames.includes('eyeBlinkLeft'));
  primitives[0].targets[extras.targetNames.indexOf('eyeBlinkLeft')].POSITION =
    accessors.push({ type: 'VEC3', componentType: 5126, count: 2e9 }) - 1;
  const { surface, warnings } = findings(model.save());
  assert.equal(surface.head, 'measured');
  assertOneWarning(warnings, /morph targets past the limit of about a million vertices/);
});

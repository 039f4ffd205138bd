// The built-in character, judged by what can be seen of its face from the front as the daemon drives it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import validator from 'gltf-validator';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { inProject, program, render } from '../support.js';

const bytes = new Uint8Array(readFileSync(join(dirname(program), 'web/character.glb')));
const { scene, parser } = await new GLTFLoader().parseAsync(bytes.buffer, '');
const [rig] = render([], '--duration', '0').ofType('rig');
const meshes = scene.getObjectsByProperty('isMesh', true);
const faceMeshes = meshes.filter(({ name }) => /Skin|eye|mouth|Teeth|tongue/.test(name));

/** From the collar to the forehead, in millimetres, with one pixel for each. */
const VIEW = { left: -110, bottom: 1450, width: 220, height: 240 };
const VISIBLE = { depthMillimetres: 0.5, pixels: 40 };

const EMOTIONS = ['HAPPINESS', 'SURPRISE', 'FEAR', 'ANGER', 'DISGUST', 'CONTEMPT', 'SADNESS'];
const ONE_LETTER_FOR_EACH_MOUTH = [...'aEioumfltTsSkh'];
const lexemeList = readFileSync(inProject('bml/language/vocabulary.h'), 'utf8').match(/define LEXEMES[^#]*/);
const LEXEMES = lexemeList[0].match(/(?<=X\(P, )\w+/g);

/** The weights in the middle of each block, when they are played two seconds apart. */
function weightsOf(blocks) {
  const messages = blocks.map((data, index) => JSON.stringify({ type: 'behaviours', at: 2 * index, data }));
  const frames = render(messages.join('\n'), '--no-idle', '--fps', '2').ofType('frame');
  return blocks.map((_, index) => frames[4 * index + 1].weights);
}

const face = (fields) => ({ type: 'face', attackPeak: 0.2, relax: 0.9, end: 1.2, ...fields });
const sound = (text) => ({ type: 'speech', text, speed: 1 });

function posed({ geometry, morphTargetDictionary = {} }, weights) {
  const points = geometry.attributes.position.array.map((metres) => 1000 * metres);
  for (const [name, weight] of Object.entries(weights)) {
    const shifts = geometry.morphAttributes.position?.[morphTargetDictionary[name]]?.array ?? [];
    for (let at = 0; at < shifts.length; at++) points[at] += 1000 * weight * shifts[at];
  }
  return Array.from({ length: points.length / 3 }, (_, index) => ({
    x: points[3 * index] - VIEW.left,
    y: points[3 * index + 1] - VIEW.bottom,
    z: points[3 * index + 2],
  }));
}

const area = (from, to, x, y) => (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);

function drawTriangle(picture, part, a, b, c) {
  const whole = area(a, b, c.x, c.y);
  if (whole <= 0) return;
  const right = Math.min(VIEW.width - 1, Math.max(a.x, b.x, c.x));
  const top = Math.min(VIEW.height - 1, Math.max(a.y, b.y, c.y));
  for (let y = Math.max(0, Math.ceil(Math.min(a.y, b.y, c.y))); y <= top; y++) {
    for (let x = Math.max(0, Math.ceil(Math.min(a.x, b.x, c.x))); x <= right; x++) {
      const [ofA, ofB, ofC] = [area(b, c, x, y), area(c, a, x, y), area(a, b, x, y)];
      const depth = (ofA * a.z + ofB * b.z + ofC * c.z) / whole;
      const pixel = y * VIEW.width + x;
      if (Math.min(ofA, ofB, ofC) < 0 || depth <= picture.depths[pixel]) continue;
      picture.depths[pixel] = depth;
      picture.parts[pixel] = part;
    }
  }
}

/** The name and the depth of the frontmost mesh at each pixel. */
function draw(weights) {
  const size = VIEW.width * VIEW.height;
  const picture = { depths: new Float32Array(size), parts: Array(size).fill('') };
  for (const mesh of faceMeshes) {
    const [points, corners] = [posed(mesh, weights), mesh.geometry.index.array];
    for (let at = 0; at < corners.length; at += 3) {
      drawTriangle(picture, mesh.name, points[corners[at]], points[corners[at + 1]], points[corners[at + 2]]);
    }
  }
  return picture;
}

function looksDifferent(first, second) {
  let changed = 0;
  for (let pixel = 0; pixel < first.depths.length && changed < VISIBLE.pixels; pixel++) {
    const moved = Math.abs(first.depths[pixel] - second.depths[pixel]) > VISIBLE.depthMillimetres;
    if (moved || first.parts[pixel] !== second.parts[pixel]) changed++;
  }
  return changed === VISIBLE.pixels;
}

const pixelsOf = (pattern, { parts }) => [...parts.keys()].filter((pixel) => pattern.test(parts[pixel]));
const EYE = /eyeball|Catchlight/;
const INSIDE_OF_MOUTH = /mouthLining|Teeth|tongue/;

test('the character is valid glTF', async () => {
  const { issues } = await validator.validateBytes(bytes);
  assert.equal(issues.numErrors, 0, JSON.stringify(issues.messages));
});

test("its first nodes are the rig's joints, unrotated", () => {
  rig.joints.forEach(({ name, parent }, index) => {
    assert.equal(parser.json.nodes[index].name, name);
    const bone = scene.getObjectByName(name);
    assert.equal(bone.parent.name, parent ?? scene.name);
    assert.deepEqual(bone.quaternion.toArray(), [0, 0, 0, 1]);
  });
});

test('every weight of the rig is a morph target', () => {
  const names = meshes.flatMap((mesh) => Object.keys(mesh.morphTargetDictionary ?? {}));
  assert.deepEqual(new Set(names), new Set(rig.weights));
});

test('every lexeme, emotion and mouth shape looks unlike rest and unlike every other', () => {
  const behaviours = [
    ...LEXEMES.map((lexeme) => face({ lexeme })),
    ...EMOTIONS.map((emotion) => face({ emotion })),
    ...ONE_LETTER_FOR_EACH_MOUTH.map(sound),
  ];
  const seen = [{ name: 'rest', picture: draw({}) }];
  weightsOf(behaviours.map((behaviour) => [behaviour])).forEach((weights, index) => {
    const { lexeme, emotion, text, name = lexeme ?? emotion ?? text } = behaviours[index];
    const current = { name, recipe: JSON.stringify(weights), picture: draw(weights) };
    for (const other of seen.filter(({ recipe }) => recipe !== current.recipe)) {
      assert.ok(looksDifferent(current.picture, other.picture), `${name} looks like ${other.name}`);
    }
    seen.push(current);
  });
});

test("left is the character's left", () => {
  const open = pixelsOf(EYE, draw({ eyeBlinkLeft: 1 }));
  assert.ok(open.length > 0 && open.every((pixel) => VIEW.left + (pixel % VIEW.width) < 0));
});

test('the lids close over the eyeballs, whatever else the face does', () => {
  const bothSides = (names, weight) =>
    Object.fromEntries(names.flatMap((name) => [`${name}Left`, `${name}Right`].map((key) => [key, weight])));
  const company = [
    [],
    ['eyeSquint'],
    ['cheekSquint'],
    ['eyeSquint', 'cheekSquint', 'browDown', 'noseSneer'],
    ['browOuterUp', 'eyeLookUp', 'eyeLookIn'],
    ['eyeLookDown', 'eyeLookOut', 'mouthSmile', 'cheekSuck'],
  ];
  for (const others of company) {
    let before;
    for (const blink of [0, 0.25, 0.5, 0.75, 1]) {
      const open = pixelsOf(EYE, draw({ ...bothSides(others, 1), ...bothSides(['eyeBlink'], blink) }));
      // Lashes may uncover a pixel or two as they pass.
      const uncovered = open.filter((pixel) => before && !before.has(pixel));
      assert.ok(uncovered.length <= 4, `an eyeball pokes through at ${blink} with ${others}`);
      before = new Set(open);
    }
    assert.equal(before.size, 0, `the eyes are not shut with ${others}`);
  }
});

test('the lips are sealed at rest and on "m", and "f" shows teeth on the lip', () => {
  const smiles = [face({ lexeme: 'SMILE_TEETH_WIDE' }), face({ emotion: 'HAPPINESS' })];
  const [f, ...sealed] = weightsOf([[sound('f')], [sound('m')], ...smiles.map((each) => [sound('m'), each])]);
  for (const weights of [{}, { jawOpen: 0.5, mouthClose: 0.5 }, ...sealed]) {
    assert.equal(pixelsOf(INSIDE_OF_MOUTH, draw(weights)).length, 0, JSON.stringify(weights));
  }
  const picture = draw(f);
  const teeth = pixelsOf(/upperTeeth/, picture);
  const onLip = teeth.filter((pixel) => picture.parts[pixel - VIEW.width] === 'headSkin');
  assert.ok(
    teeth.length > 100 && onLip.length > 30,
    `${teeth.length} pixels of teeth, ${onLip.length} on the lip`,
  );
});

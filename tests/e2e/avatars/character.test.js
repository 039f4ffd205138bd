// The built-in character, judged by what can be seen of its face and its body as the daemon drives it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import validator from 'gltf-validator';
import { Box3, MathUtils, Ray, Triangle, Vector3 } from 'three';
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

// ---- The body, in metres ----

const HELD = { type: 'gesture', attackPeak: 0.8, relax: 2, end: 3 };
const T_POSE = { joints: {} };
const frameOf = (data) => render(data, '--no-idle', '--fps', '1', '--duration', '2').ofType('frame')[1];

function trianglesOf(mesh) {
  const { attributes, index } = mesh.geometry;
  const points = Array.from({ length: attributes.position.count }, (_, at) => mesh.getVertexPosition(at, new Vector3()));
  return Array.from({ length: index.count / 3 }, (_, at) =>
    new Triangle().setFromPointsAndIndices(points, ...index.array.subarray(3 * at, 3 * at + 3)),
  );
}

/** A fresh copy of the character in the pose of a frame: where its joints are, and its parts' triangles. */
async function figure({ joints }) {
  const model = (await new GLTFLoader().parseAsync(bytes.buffer, '')).scene;
  for (const [name, turn] of Object.entries(joints)) model.getObjectByName(name).quaternion.fromArray(turn).normalize();
  model.updateMatrixWorld(true);
  return {
    at: (joint) => model.getObjectByName(joint).getWorldPosition(new Vector3()),
    surface: (...parts) => parts.flatMap((part) => trianglesOf(model.getObjectByName(part))),
  };
}

const pointsOf = (surface) => surface.flatMap(({ a, b, c }) => [a, b, c]);
const boxOf = (points) => new Box3().setFromPoints(points);
const near = (surface, centre, metres) => surface.filter(({ a }) => a.distanceTo(centre) < metres);

function assertBetween(value, least, most, what) {
  assert.ok(value >= least && value <= most, `${what} is ${value.toFixed(3)}, outside ${least} to ${most}`);
}

function elbowDegrees({ at }) {
  const [shoulder, elbow, wrist] = ['UpperArm', 'LowerArm', 'Hand'].map((part) => at(`right${part}`));
  return MathUtils.radToDeg(wrist.sub(elbow).angleTo(elbow.sub(shoulder)));
}

const DIRECTION_COUNT = 100;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const ALL_ROUND = Array.from({ length: DIRECTION_COUNT }, (_, index) =>
  new Vector3().setFromSphericalCoords(1, Math.acos(1 - (2 * index + 1) / DIRECTION_COUNT), index * GOLDEN_ANGLE),
);

/** From a joint to the nearest place on the outside of the arm, which is less where the arm is pinched. */
function radiusAt({ at, surface }, joint) {
  const centre = at(joint);
  const triangles = near(surface('top', 'hands'), centre, 0.35);
  const radii = ALL_ROUND.map((direction) => {
    const ray = new Ray(centre, direction);
    const hits = triangles.map(({ a, b, c }) => ray.intersectTriangle(a, b, c, false, new Vector3())).filter(Boolean);
    return hits.length > 0 ? Math.max(...hits.map((hit) => hit.distanceTo(centre))) : Infinity;
  });
  return Math.min(...radii);
}

/** How far a point is above the nearest triangle: negative if it is under it. */
function heightAbove(surface, point) {
  const offsets = surface.map((triangle) => point.clone().sub(triangle.closestPointToPoint(point, new Vector3())));
  const nearest = offsets.reduce((best, offset, at) => (offset.lengthSq() < offsets[best].lengthSq() ? at : best), 0);
  return offsets[nearest].length() * Math.sign(offsets[nearest].dot(surface[nearest].getNormal(new Vector3())));
}

test("it has a person's proportions", async () => {
  const [spread, resting] = [await figure(T_POSE), await figure(frameOf([]))];
  const height = boxOf(pointsOf(spread.surface('headSkin'))).max.y;
  const hands = pointsOf(spread.surface('hands'));
  const fingertip = boxOf(hands).max.x;
  assertBetween((2 * fingertip) / height, 0.97, 1.05, "the arms' span");
  assertBetween((fingertip - spread.at('leftHand').x) / height, 0.1, 0.11, "the hand's length");
  const fingers = boxOf(hands.filter(({ x }) => x > spread.at('leftIndexProximal').x + 0.015));
  assertBetween((fingers.max.z - fingers.min.z) / height, 0.038, 0.048, "the hand's breadth");

  const top = pointsOf(resting.surface('top'));
  const shoulder = resting.at('leftUpperArm');
  const breadth = 2 * boxOf(top.filter(({ y }) => y > shoulder.y - 0.03)).max.x;
  assertBetween(breadth / height, 0.22, 0.26, "the shoulders' breadth");
  const topBeyond = (aside) => boxOf(top.filter(({ x }) => x > aside)).max.y;
  const slope = Math.atan2(topBeyond(shoulder.x / 2) - topBeyond(shoulder.x), shoulder.x / 2);
  assertBetween(MathUtils.radToDeg(slope), 21, 32, "the shoulders' slope");
});

test('at rest its elbows are soft, and its hands hang beside its thighs', async () => {
  const resting = await figure(frameOf([]));
  assertBetween(elbowDegrees(resting), 15, 40, "the elbow's bend");
  const knuckle = resting.at('rightMiddleProximal');
  const thigh = near(resting.surface('trousers'), knuckle, 0.15);
  const hand = pointsOf(near(resting.surface('hands'), knuckle, 0.1)).filter((_, index) => index % 20 === 0);
  assertBetween(Math.min(...hand.map((point) => heightAbove(thigh, point))), 0, 0.04, 'the gap');
});

test('its shoulders, elbows and wrists keep their thickness as they bend and twist', async () => {
  const forward = { locationBodyArm: 'STOMACH', side: 'RR', distance: 0.35, extfidir: 'O' };
  const poses = {
    'palm up': { ...forward, palmor: 'U' },
    'palm down': { ...forward, palmor: 'D' },
    'hand raised': { locationBodyArm: 'SHOULDER_LINE', side: 'RR', distance: 0.2, extfidir: 'U', palmor: 'D' },
    'hand on the far shoulder': { locationBodyArm: 'SHOULDER_LEFT', srcContact: '3_TIP' },
    overhead: { locationBodyArm: 'HEAD_TOP', side: 'RR', displace: 'U', displaceDistance: 0.25, extfidir: 'U' },
  };
  const resting = await figure(frameOf([]));
  const radii = ['rightUpperArm', 'rightLowerArm', 'rightHand'].map((joint) => [joint, radiusAt(resting, joint)]);
  const bends = [];
  for (const [name, fields] of Object.entries(poses)) {
    const moved = await figure(frameOf({ ...HELD, ...fields }));
    bends.push(elbowDegrees(moved));
    for (const [joint, radius] of radii) assertBetween(radiusAt(moved, joint) / radius, 0.8, 1.2, `${joint}, ${name},`);
  }
  assert.ok(Math.max(...bends) > 125, `the elbow bent by only ${bends}`);
});

test('a fingertip that touches the body is seen on its surface', async () => {
  for (const locationBodyArm of ['FOREHEAD', 'CHIN', 'SHOULDER_LEFT', 'CHEST', 'STOMACH', 'BELOW_STOMACH']) {
    const { at, surface } = await figure(frameOf({ ...HELD, locationBodyArm, handshape: 'FINGER_2', srcContact: '2_TIP' }));
    const joint = at('rightIndexDistal');
    const body = near(surface('headSkin', 'top', 'trousers'), joint, 0.08);
    const fingertip = pointsOf(near(surface('hands'), joint, 0.025)).filter((_, index) => index % 10 === 0);
    assertBetween(Math.min(...fingertip.map((point) => heightAbove(body, point))), -0.006, 0.006, locationBodyArm);
  }
});

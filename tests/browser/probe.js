// Runs in the page, on the files that the daemon serves. It measures the skinned and morphed mesh, and
// takes nothing from the daemon about the body but which nodes are the head and the finger.
import { connect, drive, show } from '/bmld.js';
import { GLTFLoader, MeshoptDecoder } from '/three-addons.js';
import { VRMLoaderPlugin } from '/three-vrm.js';
import * as THREE from '/three.js';

const HELD = { id: 'held', attackPeak: 0.3, relax: 3000, end: 3600 };
// A move that is asked to be too quick arrives late.
const SETTLE_SECONDS = 0.6;
const PICTURE_PIXELS = 96;
// Steep enough that a lock of hair on the shoulder is not taken for the chin.
const ASIDE_PENALTY = 10;
// More down than forward, since a chibi's face recedes at 45° all the way from its nose.
const DOWN_BIAS = 1.4;
const EYE_COLOURS = {
  white: (colour) => Math.min(...colour) > Math.max(140, 0.85 * Math.max(...colour)),
  green: ([red, green]) => green > Math.max(140, 1.15 * red),
};

const scene = new THREE.Scene().add(new THREE.AmbientLight('white', Math.PI));
const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
loader.register((parser) => new VRMLoaderPlugin(parser));
export const character = connect(location.origin);
export let puppet;

const whenReady = () =>
  new Promise((resolve, reject) => {
    puppet.on('ready', () => resolve());
    puppet.on('error', reject);
  });

/** Lets the library fetch the avatar. */
export function showAvatar() {
  puppet = show(character, scene, loader);
  return whenReady();
}

/** Loads a model as a user would, and has the library drive it. */
export async function driveFile(url) {
  const model = await loader.loadAsync(url);
  scene.add(model.scene);
  puppet = drive(character, model);
  return whenReady();
}

/** Holds a behaviour in place of the last, and returns once the model has been posed in it. */
export async function hold(behaviour) {
  const block = character.perform({ composition: 'REPLACE', data: [{ ...behaviour, ...HELD }] });
  const peak = await block.reached('held:attackPeak');
  while (!(puppet.update()?.t > peak + SETTLE_SECONDS)) await new Promise((wake) => setTimeout(wake, 20));
  scene.updateMatrixWorld(true);
}

const rest = () => hold({ type: 'faceEmotion', emotion: 'NEUTRAL' });
const best = (items, score) => items.reduce((one, other) => (score(other) > score(one) ? other : one));
const placeOf = ({ mesh, index }) => mesh.localToWorld(mesh.getVertexPosition(index, new THREE.Vector3()));

function meshes() {
  return scene.getObjectsByProperty('isMesh', true);
}

function vertices() {
  return meshes().flatMap((mesh) => {
    const { index, attributes } = mesh.geometry;
    const used = index ? new Set(index.array) : Array(attributes.position.count).keys();
    return [...used].map((each) => ({ mesh, index: each }));
  });
}

function nodeOf(jointName) {
  const { node } = character.rig.joints.find(({ name }) => name === jointName);
  return puppet.model.parser.getDependency('node', node);
}

/** The vertices that mostly follow a node or those below it, with where they are now. */
function skinOf(node) {
  const family = new Set();
  node.traverse((member) => family.add(member));
  const follows = ({ mesh, index }) => {
    if (!mesh.isSkinnedMesh) return family.has(mesh);
    const { skinIndex, skinWeight } = mesh.geometry.attributes;
    const slots = [0, 1, 2, 3].filter((slot) =>
      family.has(mesh.skeleton.bones[skinIndex.getComponent(index, slot)]),
    );
    return slots.reduce((sum, slot) => sum + skinWeight.getComponent(index, slot), 0) >= 0.5;
  };
  return vertices().filter(follows).map((vertex) => ({ ...vertex, place: placeOf(vertex) }));
}

function distanceToSkin(point, skin) {
  const nearest = new THREE.Vector3();
  let least = Infinity;
  for (const mesh of new Set(skin.map((vertex) => vertex.mesh))) {
    const places = new Map(skin.filter((each) => each.mesh === mesh).map((each) => [each.index, each.place]));
    const corners = mesh.geometry.index.array;
    for (let first = 0; first < corners.length; first += 3) {
      const triangle = [0, 1, 2].map((corner) => places.get(corners[first + corner]));
      if (triangle.includes(undefined)) continue;
      const distance = new THREE.Triangle(...triangle).closestPointToPoint(point, nearest).distanceTo(point);
      if (distance < least) least = distance;
    }
  }
  return least;
}

/** Touches a location, and returns the index fingertip's distances in metres from the chin and the head. */
export async function touch(locationBodyArm) {
  await hold({ type: 'gesture', locationBodyArm, handshape: 'FINGER_2', srcContact: '2_TIP' });
  const head = skinOf(await nodeOf('head'));
  // The chin is the corner of the profile: the point near the midline that is furthest forward and down.
  const chin = best(head, ({ place: { x, y, z } }) => z - DOWN_BIAS * y - ASIDE_PENALTY * Math.abs(x)).place;
  const knuckle = (await nodeOf('rightIndexProximal')).getWorldPosition(new THREE.Vector3());
  const finger = skinOf(await nodeOf('rightIndexProximal'));
  const tip = best(finger, ({ place }) => place.distanceTo(knuckle)).place;
  return { fromChin: tip.distanceTo(chin), fromSkin: distanceToSkin(tip, head) };
}

/** Draws a box from the front, and counts the pixels of a colour. */
function countPixels(renderer, { min, max }, colourName) {
  const camera = new THREE.OrthographicCamera(min.x, max.x, max.y, min.y, 0, 10);
  camera.position.z = 5;
  renderer.render(scene, camera);
  const context2d = new OffscreenCanvas(PICTURE_PIXELS, PICTURE_PIXELS).getContext('2d');
  context2d.drawImage(renderer.domElement, 0, 0);
  const { data } = context2d.getImageData(0, 0, PICTURE_PIXELS, PICTURE_PIXELS);
  let count = 0;
  for (let first = 0; first < data.length; first += 4) {
    count += EYE_COLOURS[colourName](data.subarray(first, first + 3));
  }
  return count;
}

/** For each eye, how many pixels of its colour are drawn with the lids shut, and with them open. */
export async function shutEyes(colourName) {
  await rest();
  const all = vertices();
  const before = all.map(placeOf);
  await hold({ type: 'faceLexeme', lexeme: 'EYES_CLOSED' });
  const shifts = all.map((vertex, index) => placeOf(vertex).distanceTo(before[index]));
  const most = best(shifts, (shift) => shift);
  // The eyes are wherever the mesh moved most, on either side.
  const lids = all.flatMap((vertex, at) => (shifts[at] > most / 3 ? [before[at], placeOf(vertex)] : []));
  const boxes = [1, -1].map((side) => new THREE.Box3().setFromPoints(lids.filter(({ x }) => x * side > 0)));

  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(PICTURE_PIXELS, PICTURE_PIXELS);
  const shut = boxes.map((box) => countPixels(renderer, box, colourName));
  await rest();
  return boxes.map((box, eye) => ({ shut: shut[eye], open: countPixels(renderer, box, colourName) }));
}

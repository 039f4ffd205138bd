// A model of a few kilobytes: the built-in skeleton, with a ball for each large part of the body.
import { Matrix4, SphereGeometry, Vector3 } from 'three';
import { render } from '../../e2e/support.js';

const SHAPES = ['jawOpen', 'eyeBlinkLeft', 'mouthSmileLeft', 'browInnerUp', 'eyeLookUpLeft', 'viseme_aa', 'viseme_PP'];
const COMPONENT_TYPES = { Uint8Array: 5121, Uint16Array: 5123, Float32Array: 5126 };
const WIDTHS = { SCALAR: 1, VEC3: 3, VEC4: 4, MAT4: 16 };
const BALLS = [
  { joint: 'head', radii: [0.08, 0.12, 0.1], offset: [0, 0.08, 0.02], segments: 8 },
  { joint: 'chest', radii: [0.17, 0.4, 0.12], offset: [0, 0, 0], segments: 6 },
  { joint: 'leftHand', radii: [0.06, 0.02, 0.04], offset: [0.05, 0, 0], segments: 4 },
  { joint: 'leftIndexDistal', radii: [0.015, 0.008, 0.008], offset: [0.01, 0, 0], segments: 4 },
];

const { joints } = render([], '--duration', '0').ofType('rig')[0];
const indexOf = (name) => joints.findIndex((joint) => joint.name === name);

const nodeOf = ({ name, parent, position }) => ({
  name,
  translation: new Vector3(...position).sub(new Vector3(...(joints[indexOf(parent)]?.position ?? [])))
    .toArray().map((metres) => Number(metres.toFixed(3))),
  children: joints.flatMap((joint, index) => (joint.parent === name ? [index] : [])),
});

class Store {
  accessors = [];
  bufferViews = [];
  binary = Buffer.alloc(0);

  view(array) {
    const index = this.bufferViews.push({ buffer: 0, byteOffset: this.binary.length, byteLength: array.byteLength }) - 1;
    this.binary = Buffer.concat([this.binary, Buffer.from(array.buffer), Buffer.alloc(-array.byteLength & 3)]);
    return index;
  }

  add(array, type) {
    const componentType = COMPONENT_TYPES[array.constructor.name];
    return this.accessors.push({ bufferView: this.view(array), componentType, type, count: array.length / WIDTHS[type] }) - 1;
  }

  /** A morph target that lowers one vertex. */
  addSparse(count, vertex) {
    const indices = { bufferView: this.view(Uint8Array.of(vertex)), componentType: COMPONENT_TYPES.Uint8Array };
    const sparse = { count: 1, indices, values: { bufferView: this.view(Float32Array.of(0, -0.01, 0)) } };
    return this.accessors.push({ componentType: COMPONENT_TYPES.Float32Array, type: 'VEC3', count, sparse }) - 1;
  }
}

function meshOf(store, { joint, radii, offset, segments }, slot) {
  const ball = new SphereGeometry(1, segments, segments).scale(...radii).translate(...offset)
    .translate(...joints[indexOf(joint)].position);
  const { count, array } = ball.attributes.position;
  const each = (values) => Array.from({ length: count }, () => values).flat();
  const attributes = {
    POSITION: store.add(array, 'VEC3'),
    JOINTS_0: store.add(Uint8Array.from(each([slot, 0, 0, 0])), 'VEC4'),
    WEIGHTS_0: store.add(Uint8Array.from(each([1, 0, 0, 0])), 'VEC4'),
  };
  const primitive = { attributes, indices: store.add(ball.index.array, 'SCALAR'), mode: 4 };
  if (joint !== 'head') return { primitives: [primitive] };
  primitive.targets = SHAPES.map((_, index) => ({ POSITION: store.addSparse(count, 29 + 9 * (index % 4)) }));
  return { primitives: [primitive], weights: SHAPES.map(() => 0), extras: { targetNames: SHAPES } };
}

/** Its glTF, and its buffer. */
export function puppet() {
  const store = new Store();
  const meshes = BALLS.map((ball, slot) => meshOf(store, ball, slot));
  const bound = BALLS.map(({ joint }) => indexOf(joint));
  const binds = bound.flatMap((index) => new Matrix4().makeTranslation(...joints[index].position).invert().toArray());
  const json = {
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [0, ...meshes.map((_, mesh) => joints.length + mesh)] }],
    nodes: [...joints.map(nodeOf), ...meshes.map((_, mesh) => ({ mesh, skin: 0 }))],
    skins: [{ joints: bound, inverseBindMatrices: store.add(Float32Array.from(binds), 'MAT4') }],
    meshes,
    accessors: store.accessors,
    bufferViews: store.bufferViews,
    buffers: [{ byteLength: store.binary.length }],
  };
  return { json, binary: store.binary };
}

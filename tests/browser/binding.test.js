// How a rig is applied to a model, on a tiny file with the awkward cases, loaded by three.js and three-vrm.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { VRMLoaderPlugin, VRMRequiredHumanBoneName } from '@pixiv/three-vrm';
import { Euler, Quaternion, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { importSource } from './support.js';

const { bind } = await importSource('web/src/index.ts');

const BONES = Object.values(VRMRequiredHumanBoneName);
const FIRST_BONE = 3;
const humanBones = Object.fromEntries(BONES.map((name, index) => [name, { node: FIRST_BONE + index }]));
const primitive = { attributes: { POSITION: 0 }, targets: [{ POSITION: 0 }, { POSITION: 0 }] };
const redden = { material: 0, type: 'color', targetValue: [1, 0, 0, 1] };

// Mesh 0 has two primitives and two users, one of which has a child with another mesh.
const FILE = {
  asset: { version: '2.0' },
  scenes: [{ nodes: [0, 1, ...BONES.map((_, index) => FIRST_BONE + index)] }],
  nodes: [{ mesh: 0, children: [2] }, { mesh: 0 }, { mesh: 1 }, ...BONES.map((name) => ({ name }))],
  meshes: [[primitive, primitive], [{ ...primitive, material: 0 }]].map((primitives) => ({
    primitives,
    extras: { targetNames: ['smile', 'constructor'] },
  })),
  accessors: [{ componentType: 5126, type: 'VEC3', count: 3, min: [0, 0, 0], max: [0, 0, 0] }],
  materials: [{}],
  extensionsUsed: ['VRMC_vrm'],
  extensions: {
    VRMC_vrm: {
      specVersion: '1.0',
      meta: { licenseUrl: 'https://vrm.dev/licenses/1.0/' },
      humanoid: { humanBones },
      expressions: {
        preset: {
          angry: {
            isBinary: true,
            materialColorBinds: [redden],
            morphTargetBinds: [{ node: 2, index: 0, weight: 1 }],
          },
        },
      },
    },
  },
};

async function bound(rig, file = FILE) {
  const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser));
  const model = await loader.parseAsync(JSON.stringify(file), '');
  const avatar = { name: 'tiny', position: [0, 1, 0], rotation: [0, 1, 0, 0], scale: 0.01 };
  const bindAgain = () => bind(model, { weights: [], joints: [], avatar, ...rig });
  const apply = await bindAgain();
  const meshes = model.scene.getObjectsByProperty('isMesh', true);
  return {
    scene: model.scene,
    meshes,
    bindAgain,
    pose: (weights, joints = {}, hips = undefined) => apply({ t: 0, weights, joints, hips }),
    influences: () => meshes.map((mesh) => mesh.morphTargetInfluences.join()),
  };
}

test('a weight drives every primitive and user of its mesh, and weights add up', async () => {
  const morphs = { smile: [{ mesh: 0, index: 1, weight: 0.5 }], grin: [{ mesh: 0, index: 1, weight: 1 }] };
  const { pose, influences } = await bound({ weights: ['smile', 'grin'], morphs });
  pose({ smile: 0.5, grin: 0.5 });
  assert.deepEqual(influences(), ['0,0.75', '0,0.75', '0,0', '0,0.75', '0,0.75']);
  pose({});
  assert.deepEqual(influences(), Array(5).fill('0,0'));
});

test('a weight with no entry drives the morph of its name on every mesh', async () => {
  const { pose, influences } = await bound({ weights: ['smile', 'constructor', 'absent'], morphs: {} });
  pose({ smile: 0.25, absent: 1 });
  assert.deepEqual(influences(), Array(5).fill('0.25,0'));
});

test("an expression's colours follow its weight, with no rule and no morph applied twice", async () => {
  const morphs = { Cross: [{ mesh: 1, index: 0, weight: 1 }] };
  const model = await bound({ weights: ['Cross'], morphs, expressions: { Cross: 'angry' } });
  for (const weight of [0.25, 0.25, 0]) {
    model.pose({ Cross: weight });
    assert.deepEqual(model.meshes[2].material.color.toArray(), [1, 1 - weight, 1 - weight]);
    assert.equal(model.influences()[2], `${weight},0`);
  }
});

test('a reparented node takes its new transform, and follows its new parent', async () => {
  const [node, parent] = ['leftHand', 'head'].map((name) => FIRST_BONE + BONES.indexOf(name));
  const reparentings = [{ node, parent, position: [100, 0, 0], rotation: [1, 0, 0, 0], scale: [1, 2, 3] }];
  const { scene, pose } = await bound({ joints: [{ name: 'head', node: parent }], reparentings });
  pose({}, { head: [0, 1, 0, 0] });
  const hand = scene.getObjectByName('leftHand');
  assert.ok(hand.getWorldPosition(new Vector3()).distanceTo(new Vector3(1, 1, 0)) < 1e-6);
  assert.deepEqual([hand.quaternion.x, hand.scale.z], [1, 3]);
  await assert.rejects(bound({ reparentings: [{ ...reparentings[0], node: 999 }] }), /lacks its nodes/);
});

test('a node turns by before × pose × after, and the scene takes the transform', async () => {
  const [before, turn, after] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map((angles) =>
    new Quaternion().setFromEuler(new Euler(...angles)),
  );
  const node = FIRST_BONE + BONES.indexOf('head');
  const head = { name: 'head', node, nodeName: 'head', before: before.toArray(), after: after.toArray() };
  const { scene, pose } = await bound({ joints: [{ name: 'jaw' }, head] });
  const { quaternion } = scene.getObjectByName('head');
  pose({}, { head: turn.toArray() });
  assert.ok(quaternion.angleTo(before.clone().multiply(turn).multiply(after)) < 1e-6);
  pose({});
  assert.ok(quaternion.angleTo(before.clone().multiply(after)) < 1e-6);
  assert.deepEqual([scene.position.y, scene.quaternion.y, scene.scale.x], [1, 1, 0.01]);
});

// A parent such as exporters write: rotated onto its back, in other units, and unevenly scaled.
const ARMATURE = { rotation: [0.5, 0.5, -0.5, 0.5], scale: [2, 30, 0.4], translation: [3, 2, 1] };
const SKELETON = {
  asset: { version: '2.0' },
  scenes: [{ nodes: [0] }],
  nodes: [
    { ...ARMATURE, children: [1] },
    { name: 'hips', translation: [0, 90, 5], rotation: [0, 0.6, 0, 0.8], children: [2, 3] },
    { name: 'spine', translation: [0, 9, 0] },
    { name: 'leftUpperLeg', translation: [8, 0, 0] },
  ],
};

for (const names of [['hips', 'spine', 'leftUpperLeg'], ['spine', 'leftUpperLeg']]) {
  test(`the hips' offset moves ${names} once, by metres, in the space of the scene's parent`, async () => {
    const all = SKELETON.nodes.map(({ name }, node) => ({ name, node }));
    const joints = all.filter(({ name }) => names.includes(name));
    const { scene, pose, bindAgain } = await bound({ joints }, SKELETON);
    const places = () => names.map((name) => scene.getObjectByName(name).getWorldPosition(new Vector3()));
    pose({});
    const rest = places();
    const assertMovedBy = (offset) => {
      const wanted = new Vector3(...offset);
      const errors = places().map((place, index) => place.sub(rest[index]).distanceTo(wanted));
      assert.ok(Math.max(...errors) < 1e-6, `${errors}`);
    };
    pose({}, {}, [0.03, -0.01, 0.02]);
    assertMovedBy([0.03, -0.01, 0.02]);
    (await bindAgain())({ t: 0, weights: {}, joints: {} });
    assertMovedBy([0, 0, 0]);
  });
}

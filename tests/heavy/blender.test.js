// Opens the exports in Blender, and compares them with the JSON frames: scripts/test-heavy blender
// With PICTURES=FOLDER, Blender also draws each .glb there, one second in.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { Model, folder, save } from '../e2e/models.js';
import { CLOSE, Gaps, SHOW, exported, hipsOf, load, playerOf, skeletonOf, streamed, transformOf } from '../e2e/players.js';
import { inProject } from '../e2e/support.js';
import { avatarPath } from '../fixtures/avatars.js';

const FPS = 10;
const SURFACE_STRIDE = 10;
const SCRIPT = [
  ...SHOW,
  { type: 'gesture', lexeme: 'WAVE', start: 2 },
  { type: 'posture', stance: 'CROUCHING', start: 3, ready: 4, relax: 4.2, end: 5 },
  { type: 'pointing', target: [2, 2, 1], start: 4 },
];

/** $BLENDER_PYTHON has Blender as its module bpy. */
function openInBlender(path, ...picture) {
  const { status, stdout, stderr } = spawnSync(process.env.BLENDER_PYTHON,
    [inProject('tests/heavy/blender_dump.py'), path, `${FPS}`, `${folder}/dump.json`, ...picture], { encoding: 'utf8' });
  assert.equal(status, 0, stdout + stderr);
  return JSON.parse(readFileSync(`${folder}/dump.json`, 'utf8'));
}

/** A transform's position, with its turn since `first`. Blender gives each bone axes of its own, and this cancels them. */
const since = (first, now) => new Matrix4().extractRotation(now.clone().multiply(first.clone().invert())).copyPosition(now);

/** `wanted` has, for each frame, the transform of each joint by its name in Blender. */
function compareJoints(dump, wanted, placement = new Matrix4()) {
  const gaps = new Gaps(2);
  const actual = (index, name) => new Matrix4().fromArray(dump[index].transforms[name] ?? assert.fail(`no ${name}`)).premultiply(placement);
  assert.equal(dump.length, wanted.length);
  wanted.forEach((joints, index) => {
    for (const [name, transform] of Object.entries(joints)) {
      gaps.transforms(since(actual(0, name), actual(index, name)), since(wanted[0][name], transform), `${name} in frame ${index}`);
    }
  });
  return `${Object.keys(wanted[0]).length} joints in ${wanted.length} frames, ${gaps}`;
}

/** Blender's skin and shape keys must put vertices where three.js does. This would show a bone that is always twisted. */
async function compareSurface(dump, bytes, metresInAUnit) {
  const { scene, animations } = await load(bytes);
  const seek = playerOf(scene, animations[0]);
  let worst = 0;
  for (let index = 0; index < dump.length; index += SURFACE_STRIDE) {
    seek(index / FPS);
    const vertices = [];
    scene.traverse((mesh) => {
      // Blender's sliders stop a shape key at 1.
      mesh.morphTargetInfluences?.forEach((weight, target, weights) => (weights[target] = Math.min(weight, 1)));
      for (let i = 0; mesh.isMesh && i < mesh.geometry.attributes.position.count; i++) {
        vertices.push(mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())));
      }
    });
    assert.ok(dump[index].surface.length > 0);
    for (const point of dump[index].surface.map((numbers) => new Vector3(...numbers))) {
      const nearest = vertices.reduce((least, vertex) => Math.min(least, vertex.distanceToSquared(point)), Infinity);
      worst = Math.max(worst, Math.sqrt(nearest) * metresInAUnit);
    }
  }
  assert.ok(worst < CLOSE.metres, `a vertex is off by ${worst} m`);
  return `the surface within ${(worst * 1000).toFixed(2)} mm`;
}

const SHARED = inProject('../shared/avatars');
const shared = existsSync(SHARED) ? readdirSync(SHARED).filter((file) => /\.(glb|vrm)$/.test(file)) : [];
if (shared.length === 0) test('Blender plays other people’s avatars', { skip: '../shared/avatars is absent' });

for (const file of ['built-in', 'posed.glb', 'turned.vrm', ...shared]) {
  const path = file === 'built-in' ? undefined : avatarPath(file);
  const flags = ['--fps', `${FPS}`, ...(path ? ['--avatar', path] : [])];

  test(`Blender plays a .glb of ${file}`, async (t) => {
    const [model, bytes, { rig, frames }] = [new Model(path), exported('glb', SCRIPT, ...flags), streamed(SCRIPT, ...flags)];
    const picture = process.env.PICTURES ? [`${process.env.PICTURES}/${file}.png`] : [];
    const dump = openInBlender(save('take.glb', bytes), ...picture);
    const wanted = frames.map((frame) => {
      const [worldOf, shift] = [model.posed(rig, frame), new Matrix4().makeTranslation(hipsOf(frame))];
      const nodes = rig.joints.flatMap(({ node }) => node ?? []);
      return Object.fromEntries(nodes.map((node) => [model.json.nodes[node].name ?? `Node_${node}`, worldOf(node).premultiply(shift)]));
    });
    const { position, rotation, scale } = rig.avatar;
    const joints = compareJoints(dump, wanted, transformOf(new Vector3(...position), new Quaternion(...rotation), scale));
    t.diagnostic(`${joints}; ${await compareSurface(dump, bytes, scale)}`);
  });

  for (const format of ['vrma', 'bvh']) {
    test(`Blender plays a .${format} of ${file}`, (t) => {
      const { rig, frames } = streamed(SCRIPT, ...flags);
      const isInFile = ([name]) => format === 'bvh' || !name.endsWith('Eye');
      const wanted = frames.map((frame) => Object.fromEntries(Object.entries(skeletonOf(rig, frame)).filter(isInFile)));
      t.diagnostic(compareJoints(openInBlender(save(`take.${format}`, exported(format, SCRIPT, ...flags))), wanted));
    });
  }
}

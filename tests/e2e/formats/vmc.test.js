// The receiver here is written from the OSC 1.0 specification, and shares nothing with liblo.
import assert from 'node:assert/strict';
import { createSocket } from 'node:dgram';
import { on, once } from 'node:events';
import { test } from 'node:test';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { avatarPath, needsAvatars } from '../../fixtures/avatars.js';
import { Model, seeded, turn } from '../models.js';
import { Gaps, SHOW, hipsOf, skeletonOf, transformOf } from '../players.js';
import { isFrame, patient, run, serve } from '../support.js';

/** @typedef {{ address: string, types: string, values: (string | number)[] }} Message */

/** @param {Buffer} bytes @returns {Message[]} */
function readOsc(bytes) {
  let at = 0;
  const word = () => bytes.subarray(at, (at += 4));
  const text = () => {
    const [start, end] = [at, bytes.indexOf(0, at)];
    at = (end & ~3) + 4;
    return bytes.toString('utf8', start, end);
  };
  const address = text();
  if (address === '#bundle') {
    assert.deepEqual([word().readUInt32BE(), word().readUInt32BE()], [0, 1], 'it is to be applied at once');
    const messages = [];
    while (at < bytes.length) {
      const length = word().readInt32BE();
      messages.push(...readOsc(bytes.subarray(at, (at += length))));
    }
    return messages;
  }
  const types = text().slice(1);
  const readers = { s: text, f: () => word().readFloatBE(), i: () => word().readInt32BE() };
  const values = [...types].map((type) => readers[type]());
  assert.equal(at, bytes.length);
  return [{ address, types, values }];
}

/** The messages of a pose that are not bones: 67 expressions, OK, T, the root and Apply. */
const BESIDE_BONES = 71;

/** Listens on loopback. `next` gives the messages of the next complete pose. */
async function receiver(/** @type {import('node:test').TestContext} */ t, port = 0) {
  const socket = createSocket({ type: 'udp4', recvBufferSize: 1 << 20 }).bind(port, '127.0.0.1');
  const datagrams = on(socket, 'message');
  await once(socket, 'listening');
  let isOpen = true;
  const close = () => isOpen && new Promise((resolve) => socket.close(resolve, (isOpen = false)));
  t.after(close);
  return {
    close,
    port: socket.address().port,
    async next(messageCount = BESIDE_BONES + 55) {
      for (let pose = []; ;) {
        const [bytes] = (await datagrams.next()).value;
        assert.ok(bytes.length <= 1232, `${bytes.length} bytes would not cross every link`);
        const messages = readOsc(bytes);
        pose = messages[0].address === '/VMC/Ext/OK' ? messages : [...pose, ...messages];
        if (pose.length === messageCount && pose.at(-1).address === '/VMC/Ext/Blend/Apply') return pose;
      }
    },
  };
}

const named = (/** @type {Message[]} */ pose, /** @type {string} */ address) => Object.fromEntries(
  pose.filter((message) => message.address === `/VMC/Ext/${address}`).map(({ values: [name, ...rest] }) => [name, rest]));
const capital = (/** @type {string} */ name) => name[0].toUpperCase() + name.slice(1);
const unityName = (/** @type {string} */ name) =>
  capital(name.replace('ThumbProximal', 'ThumbIntermediate').replace('Metacarpal', 'Proximal'));

/** The show, held at its peak for as long as any machine could need. */
const HELD = SHOW.map((behaviour) => (behaviour.relax ? { ...behaviour, relax: 500, end: 501 } : behaviour));

/** @param {{ next(count?: number): Promise<Message[]> }} source @param {string} shape @param {number} [count] */
async function poseShowing(source, shape, count) {
  for (;;) {
    const pose = await source.next(count);
    if (named(pose, 'Blend/Val')[shape][0] > 0.999) return pose;
  }
}

/** Plays `script`, and returns a VMC pose at its peak with the JSON frame of the same instant. */
async function poseAndFrame(t, script, ...flags) {
  const vmc = await receiver(t);
  const daemon = await serve(t, ['--vmc', `localhost:${vmc.port}`, '--fps', '20', ...flags]);
  const client = await daemon.connect();
  const rig = await client.ask({ type: 'subscribe' });
  assert.deepEqual((await client.ask(script)).warnings ?? [], []);
  const count = BESIDE_BONES + rig.joints.filter((joint) => 'node' in joint).length;
  let [pose, frame] = [await poseShowing(vmc, 'Joy', count), await client.first(isFrame)];
  for (let lead; Math.abs((lead = pose[1].values[0] - frame.t)) > 0.01;) {
    if (lead > 0) frame = await client.first(isFrame);
    else pose = await vmc.next(count);
  }
  return { rig, pose, frame };
}

test("VMC carries the frames' poses, in Unity's names and left-handed axes", patient, async (t) => {
  const { rig, pose, frame } = await poseAndFrame(t, HELD);
  assert.deepEqual([...new Set(pose.map(({ address, types }) => `${address.slice('/VMC/Ext/'.length)} ${types}`))],
    ['OK i', 'T f', 'Root/Pos sfffffff', 'Bone/Pos sfffffff', 'Blend/Val sf', 'Blend/Apply ']);
  assert.deepEqual([pose[0].values, named(pose, 'Root/Pos').root.map(Math.abs)], [[1], [0, 0, 0, 0, 0, 0, 1]]);

  // The transforms are composed in Unity's axes, and then mirrored into ours.
  const [bones, blends, gaps, inUnity] = [named(pose, 'Bone/Pos'), named(pose, 'Blend/Val'), new Gaps(), {}];
  const [wanted, mirror] = [skeletonOf(rig, frame), transformOf(new Vector3(), new Quaternion()).makeScale(-1, 1, 1)];
  for (const { name, parent } of rig.joints) {
    const numbers = bones[unityName(name)];
    inUnity[name] = transformOf(new Vector3().fromArray(numbers), new Quaternion().fromArray(numbers, 3));
    if (parent) inUnity[name].premultiply(inUnity[parent]);
    gaps.transforms(mirror.clone().multiply(inUnity[name]).multiply(mirror), wanted[name], name);
  }
  const placeOf = (name) => new Vector3().setFromMatrixPosition(inUnity[name]);
  assert.ok(placeOf('rightUpperArm').x > 0.1 && placeOf('rightHand').y > placeOf('leftHand').y + 0.2 && placeOf('rightHand').z > 0.1);
  for (const name of rig.weights.slice(0, 52)) gaps.weights(blends[capital(name)][0], frame.weights[name], name);
  assert.deepEqual(Object.keys(blends).slice(0, 15).join(' '),
    'A I U E O Blink_L Blink_R Joy Angry Sorrow Surprised LookUp LookDown LookLeft LookRight');
  assert.ok(blends.Blink_L[0] > 0.9 && blends.LookLeft[0] > 0.1 && blends.LookRight[0] === 0);
  t.diagnostic(`${gaps}`);
});

/** A VRM 1.0 whose bones have arbitrary rest rotations, with turned and scaled nodes among them. */
function vrmWithRestRotations() {
  const model = new Model().asVrm({}).scrambleAxes(seeded(4)).wrap({});
  model.insertAbove('hips', { name: 'root', rotation: turn([1, 0, 0], -90).toArray(), scale: [0.01, 0.01, 0.01] });
  return model.insertAbove('rightHand', { name: 'twist', translation: [0.1, 0, 0], rotation: turn([1, 2, 3], 50).toArray() }).save('rotated.vrm');
}

const CROUCHED = [...HELD, { type: 'postureShift', stance: 'CROUCHING', end: 0.5 }];

for (const [name, pathOf, options] of [['with rest rotations', vrmWithRestRotations, {}], ['minimal.vrm', avatarPath, needsAvatars('minimal.vrm')]]) {
  test(`a receiver that sets the nodes of a VRM 1.0 (${name}) from VMC shows the frame's pose`, { ...patient, ...options }, async (t) => {
    const path = pathOf(name);
    const { rig, pose, frame } = await poseAndFrame(t, CROUCHED, '--avatar', path);
    const [model, bones, gaps] = [new Model(path), named(pose, 'Bone/Pos'), new Gaps()];
    const [wanted, joints] = [model.posed(rig, frame), rig.joints.filter((joint) => 'node' in joint)];
    for (const joint of joints) {
      const [x, y, z, qx, qy, qz, qw] = bones[unityName(joint.name)];
      Object.assign(model.json.nodes[joint.node], { translation: [-x, y, z], rotation: [qx, -qy, -qz, qw] });
    }
    const placement = transformOf(new Vector3(...rig.avatar.position), new Quaternion(...rig.avatar.rotation), rig.avatar.scale);
    for (const { name: joint, node } of joints) {
      gaps.transforms(model.world(node).premultiply(placement), wanted(node).premultiply(new Matrix4().makeTranslation(hipsOf(frame))), joint);
    }
    assert.ok(hipsOf(frame).y < -0.1);
    t.diagnostic(`${gaps}`);
  });
}

for (const file of ['posed.glb', 'turned.vrm']) {
  test(`${file}, which is no VRM 1.0, is sent with normalized rotations`, patient, async (t) => {
    const { pose, frame } = await poseAndFrame(t, HELD, '--avatar', avatarPath(file));
    for (const name of ['head', 'rightUpperArm', 'rightHand']) {
      const [x, y, z, w] = named(pose, 'Bone/Pos')[unityName(name)].slice(3);
      new Gaps().rotations(new Quaternion(x, -y, -z, w), frame.joints[name], name);
    }
  });
}

test('each receiver gets its own character, in whichever avatar that wears', patient, async (t) => {
  const [plain, guide] = [await receiver(t), await receiver(t)];
  const model = new Model().renameShapes(() => undefined);
  model.node('jaw').name = 'unknown';
  const daemon = await serve(t, ['--vmc', `127.0.0.1:${plain.port}`, '--vmc', `guide=127.0.0.1:${guide.port}`,
    '--expressions', 'presets', '--fps', '20', '--avatar', `guide=${model.save()}`]);
  const [withJaw, jawless] = [74, 73];
  await daemon.post(JSON.stringify(HELD), '/characters/guide');
  const pose = await poseShowing(guide, 'Joy', jawless);
  assert.ok(!('Jaw' in named(pose, 'Bone/Pos')) && !('JawOpen' in named(pose, 'Blend/Val')));
  for (let other; !(other?.[1].values[0] >= pose[1].values[0]);) {
    other = await plain.next(jawless);
    assert.equal(named(other, 'Blend/Val').Joy[0], 0);
  }
  await daemon.post(JSON.stringify({ type: 'avatar', name: 'builtin' }), '/characters/guide');
  assert.ok('Jaw' in named(await guide.next(withJaw), 'Bone/Pos'));
});

test('a receiver may go away and come back, and the daemon says nothing of it', patient, async (t) => {
  const first = await receiver(t);
  const daemon = await serve(t, ['--vmc', `127.0.0.1:${first.port}`]);
  await first.next();
  await first.close();
  const client = await daemon.connect();
  await client.ask({ type: 'subscribe' });
  for (let i = 0; i < 5; i++) await client.first(isFrame);
  assert.equal((await (await receiver(t, first.port)).next())[0].address, '/VMC/Ext/OK');
  assert.doesNotMatch(daemon.errors.text, /vmc/i);
});

test('a target that is malformed, or has no address, stops the daemon before it listens', () => {
  for (const target of ['127.0.0.1', ':39539', '127.0.0.1:0', '127.0.0.1:65536', '127.0.0.1:osc', '::1:39539', '[]:1', 'a/b=127.0.0.1:1']) {
    const { status, stderr } = run(['serve', '--port', '0', '--vmc', target]);
    assert.equal(status, 2, target);
    assert.match(stderr, /--vmc takes HOST:PORT/);
  }
  // No name has an empty label, so no name server is asked.
  const { status, stdout, stderr } = run(['serve', '--port', '0', '--vmc', 'no..such.invalid:39539']);
  assert.deepEqual([status, stdout], [1, '']);
  assert.match(stderr, /^bmld: cannot send VMC to "no\.\.such\.invalid": .+\n$/);
});

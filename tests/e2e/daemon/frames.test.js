// Binary frames, acknowledgements, and subscribers of many kinds at once.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inProject, isFrame, patient, render, serve } from '../support.js';

/** Decodes a binary frame as docs/protocol.md describes it, without the client library. */
function decode(data, rig) {
  let offset = 17;
  const section = (names, read) => {
    const mask = data.subarray(offset, (offset += Math.ceil(names.length / 8)));
    return Object.fromEntries(names.filter((_, index) => (mask[index >> 3] >> index % 8) & 1).map((name) => [name, read()]));
  };
  const joints = section(rig.joints.map(({ name }) => name), () => {
    const p = [0, 1, 2].map(() => data.readInt16LE((offset += 2) - 2) / 32767);
    const s = Math.hypot(...p) ** 2;
    return [...p.map((part) => (2 * part) / (1 + s)), (1 - s) / (1 + s)];
  });
  const weights = section(rig.weights, () => data[offset++] / 255);
  const hips = [0, 1, 2].map(() => data.readInt16LE((offset += 2) - 2) / 1e4);
  assert.deepEqual([data[0], offset], [1, data.length]);
  return { seq: Number(data.readBigInt64LE(1)), t: Number(data.readBigInt64LE(9)) / 1e6, joints, weights, hips };
}

function degreesBetween(a = [0, 0, 0, 1], b = [0, 0, 0, 1]) {
  const chord = (sign) => Math.hypot(...a.map((part, axis) => part / Math.hypot(...a) + sign * b[axis]));
  return (4 * Math.asin(Math.min(chord(1), chord(-1)) / 2) * 180) / Math.PI;
}

test('a binary frame matches the JSON one, to 0.1° and 1/255, in under 400 bytes', patient, async (t) => {
  const daemon = await serve(t, ['--fps', '100']);
  const [plain, binary] = [await daemon.connect(), await daemon.connect()];
  const rig = await binary.ask({ type: 'subscribe', format: 'binary' });
  await plain.ask({ type: 'subscribe' });
  const { start } = await (await daemon.post(readFileSync(inProject('examples/hello.json')))).json();
  const frames = (await plain.until((frame) => frame.t > start + 1)).filter(isFrame);
  const packed = await binary.until(({ data }) => decode(data, rig).t >= frames.at(-1).t);
  const pairs = packed.map(({ data }) => decode(data, rig)).map((ours) => [ours, frames.find(({ seq }) => seq === ours.seq)]).filter(([, theirs]) => theirs);
  assert.ok(pairs.some(([ours]) => ours.weights.mouthSmileLeft > 0.1));
  assert.ok(packed.every(({ data }) => data.length <= 400));
  for (const [ours, theirs] of pairs) {
    assert.deepEqual([ours.t, ours.hips], [theirs.t, theirs.hips]);
    for (const { name } of rig.joints) assert.ok(degreesBetween(theirs.joints[name], ours.joints[name]) < 0.1, name);
    for (const name of rig.weights) assert.ok(Math.abs((ours.weights[name] ?? 0) - (theirs.weights[name] ?? 0)) <= 1 / 255, name);
  }
});

test('a 2D face and render stay JSON, and render needs no acknowledgements', patient, async (t) => {
  const client = await (await serve(t)).connect();
  await client.ask({ type: 'subscribe', format: 'binary', face: 'pig' });
  assert.ok((await client.next()).layers);
  assert.equal(render({ type: 'subscribe', format: 'binary', ack: true, fps: 2 }, '--duration', '5').ofType('frame').length, 11);
});

test('frames stop a second ahead of their acknowledgement, replies do not, and the next frame is fresh', patient, async (t) => {
  const daemon = await serve(t, ['--fps', '20']);
  const [slow, clock] = [await daemon.connect(), await daemon.connect()];
  await clock.ask({ type: 'subscribe' });
  await slow.ask({ type: 'subscribe', ack: true });
  const first = await slow.next();
  const later = await clock.first(({ seq }) => seq > first.seq + 30);
  slow.send({ type: 'ack', seq: later.seq + 1000 });
  slow.send({ type: 'ping' });
  const held = await slow.until(({ type }) => type === 'pong');
  const last = held.findLast(isFrame);
  assert.ok(held.length <= 20 && last.seq >= first.seq + 19 && last.seq < later.seq, `${held.length} frames, to ${last.seq - first.seq}`);

  slow.send({ type: 'ack', seq: last.seq });
  const fresh = await slow.next();
  assert.ok(fresh.t >= held.at(-1).t);
  await slow.first(({ seq }) => seq > fresh.seq + 5);
  assert.ok((await daemon.metrics()).bmld_frames_skipped_total >= 10);
});

test('subscribers at many rates and of every kind each get their own frames, in order', patient, async (t) => {
  const daemon = await serve(t);
  const options = [7, 29.97, 30, 60, 144].flatMap((fps) => [{ fps }, { fps, face: 'pig' }, { fps, face: 'emoji' }, { fps }]);
  await Promise.all(options.map(async ({ fps, face }) => {
    const client = await daemon.connect();
    await client.ask({ type: 'subscribe', fps, face });
    const first = await client.next();
    const frames = [first, ...(await client.until((frame) => frame.t > first.t + 0.4))];
    frames.forEach(({ seq, t: time, layers }, index) => {
      assert.ok(Math.abs(time - seq / fps) < 1e-6 && (index === 0 || seq > frames[index - 1].seq));
      assert.equal(layers && (layers.eyes ? 'pig' : 'emoji'), face);
    });
  }));
});

const VERSION = 1;
const [SEQUENCE_OFFSET, TIME_OFFSET, JOINTS_OFFSET] = [1, 9, 17];
const MICROSECONDS_A_SECOND = 1e6;
const ROTATION_STEPS = 32767;
const WEIGHT_STEPS = 255;
const HIPS_BYTES = 6;
const HIPS_STEPS_A_METRE = 1e4;
function readSection(view, start, names, valueBytes, read) {
  const present = names.filter((_, index) => view.getUint8(start + (index >> 3)) & 1 << (index & 7));
  const first = start + Math.ceil(names.length / 8);
  const values = Object.fromEntries(present.map((name, index) => [name, read(first + index * valueBytes)]));
  return { values, end: first + present.length * valueBytes };
}
function readVector(view, offset, steps) {
  const [x, y, z] = [0, 2, 4].map((part) => view.getInt16(offset + part, true) / steps);
  return [x, y, z];
}
function readRotation(view, offset) {
  const [a, b, c] = readVector(view, offset, ROTATION_STEPS);
  const scale = 2 / (1 + a * a + b * b + c * c);
  return [a * scale, b * scale, c * scale, scale - 1];
}
function decodeFrame(bytes, rig) {
  const view = ArrayBuffer.isView(bytes) ? new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength) : new DataView(bytes);
  if (view.getUint8(0) !== VERSION) throw new RangeError(`binary frames of version ${view.getUint8(0)}`);
  const names = rig.joints.map(({ name }) => name);
  const joints = readSection(view, JOINTS_OFFSET, names, 6, (offset) => readRotation(view, offset));
  const weights = readSection(view, joints.end, rig.weights, 1, (at) => view.getUint8(at) / WEIGHT_STEPS);
  const hasHips = view.byteLength >= weights.end + HIPS_BYTES;
  return {
    seq: Number(view.getBigInt64(SEQUENCE_OFFSET, true)),
    t: Number(view.getBigInt64(TIME_OFFSET, true)) / MICROSECONDS_A_SECOND,
    weights: weights.values,
    joints: joints.values,
    ...hasHips && { hips: readVector(view, weights.end, HIPS_STEPS_A_METRE) }
  };
}
export {
  decodeFrame
};

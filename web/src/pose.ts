import type { Pose, Quaternion, Vector } from './messages.js';

/** No rotation. */
export const IDENTITY: Quaternion = [0, 0, 0, 1];

/** No offset. */
export const ZERO: Vector = [0, 0, 0];

// Below this, slerp divides by almost nothing, and a straight line is as good.
const SMALLEST_ARC_RADIANS = 1e-3;

/** A record's own value. Names come from avatars, and one may well be `constructor`. */
export function own<Value>(record: Record<string, Value> | undefined, name: string): Value | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

/** The rotation `second` followed by `first`. It is normalized, since frames' numbers are rounded. */
export function multiply(first: Quaternion, second: Quaternion): Quaternion {
  const [ax, ay, az, aw] = first;
  const [bx, by, bz, bw] = second;
  return normalize([
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by - ax * bz + ay * bw + az * bx,
    aw * bz + ax * by - ay * bx + az * bw,
    aw * bw - ax * bx - ay * by - az * bz,
  ]);
}

/** A vector turned by the inverse of a rotation. */
export function unrotate([x, y, z]: Vector, [a, b, c, w]: Quaternion): Vector {
  const [p, q, r] = [2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)];
  return [x + w * p + q * c - r * b, y + w * q + r * a - p * c, z + w * r + p * b - q * a];
}

function normalize([x, y, z, w]: readonly number[]): Quaternion {
  const length = Math.hypot(x, y, z, w);
  return [x / length, y / length, z / length, w / length];
}

function slerp(from: Quaternion, to: Quaternion, share: number): Quaternion {
  const cosine = from.reduce((sum, value, axis) => sum + value * to[axis], 0);
  const arc = Math.acos(Math.min(Math.abs(cosine), 1));
  const pull = (part: number): number => (arc < SMALLEST_ARC_RADIANS ? part : Math.sin(part * arc));
  // q and -q are one rotation; go to whichever is nearer.
  const [fromPull, toPull] = [pull(1 - share), cosine < 0 ? -pull(share) : pull(share)];
  return normalize(from.map((value, axis) => value * fromPull + to[axis] * toPull));
}

function mixRecords<Value>(
  from: Record<string, Value>,
  to: Record<string, Value>,
  absent: Value,
  mix: (first: Value, second: Value) => Value,
): Record<string, Value> {
  const names = [...new Set([...Object.keys(from), ...Object.keys(to)])];
  return Object.fromEntries(
    names.map((name) => [name, mix(own(from, name) ?? absent, own(to, name) ?? absent)]),
  );
}

/** The pose at `t`, which lies between two others. */
export function poseBetween(from: Pose, to: Pose, t: number): Pose {
  const share = (t - from.t) / (to.t - from.t);
  const mix = (first: number, second: number): number => first + (second - first) * share;
  const [x, y, z] = (from.hips ?? ZERO).map((first, axis) => mix(first, (to.hips ?? ZERO)[axis]));
  return {
    t,
    ...((from.hips || to.hips) && { hips: [x, y, z] }),
    weights: mixRecords(from.weights, to.weights, 0, mix),
    joints: mixRecords(from.joints, to.joints, IDENTITY, (first, second) => slerp(first, second, share)),
  };
}

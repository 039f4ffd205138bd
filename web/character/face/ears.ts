// The left ear: a dish that grows out of the side of the head.
import { angles, radians, ramp, vector } from '../geometry/maths.js';
import { type Face, type Row, type Vertex, tube } from '../geometry/surface.js';
import { COLOURS, painted } from '../palette.js';
import { ON_HEAD } from './skull.js';

const EAR = { centre: vector(114, 1597, 0), halfWidth: 17, halfHeight: 24, flare: radians(46) } as const;

/** From behind the ear, over its rim and into its bowl: a share of its size, and a height off its plane. */
const RINGS: readonly { size: number; height: number; shade: number }[] = [
  { size: 0.75, height: -6.5, shade: 0.1 },
  { size: 0.97, height: -3, shade: 0 },
  { size: 1, height: 0.5, shade: 0 },
  { size: 0.93, height: 3.2, shade: 0 },
  { size: 0.8, height: 3.8, shade: 0 },
  { size: 0.68, height: 2.2, shade: 0.25 },
  { size: 0.58, height: -0.5, shade: 0.65 },
  { size: 0.35, height: -2, shade: 0.6 },
];

function earAt(angle: number, { size, height, shade }: (typeof RINGS)[number]): Vertex {
  const [back, up] = [size * Math.cos(angle), size * Math.sin(angle)];
  const lobe = ramp(up, -0.3, -0.7) * ramp(size, 0.9, 0.6);
  const position = vector(
    height + (height > -3 ? lobe * (3.8 - height) : 0),
    EAR.halfHeight * up,
    -EAR.halfWidth * (back * (1 + 0.18 * up) + 0.2 * up),
  );
  return {
    position: position.applyAxisAngle(vector(0, 1, 0), -EAR.flare).add(EAR.centre),
    colour: painted(COLOURS.skin, [COLOURS.blush, 0.3], [COLOURS.shade, shade * (1 - lobe)]),
    binding: ON_HEAD,
  };
}

/** Fills `frame`, which runs anticlockwise from behind the ear. */
export function ear(frame: Row): Face[] {
  const rings = RINGS.map((ring) => angles(frame.length).map((angle) => earAt(angle, ring)));
  const middle = earAt(0, { size: 0, height: -2.5, shade: 0.8 });
  // A first ring that lies flat keeps the ear's steep root from tilting the normals of the cheek.
  const hub = frame.reduce((sum, { position }) => sum.addScaledVector(position, 1 / frame.length), vector());
  const root = frame.map((vertex) => ({ ...vertex, position: vertex.position.clone().lerp(hub, 0.3) }));
  return tube([frame, root, ...rings, frame.map(() => middle)]);
}

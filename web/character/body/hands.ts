// The hands: a cage of boxes for the left one, rounded by subdivision and mirrored.
import type { Vector3 } from 'three';
import { angles, lerp, ramp, vector } from '../geometry/maths.js';
import { subdivided } from '../geometry/subdivide.js';
import { type Binding, type Face, type Row, type Vertex, bothSides, tube } from '../geometry/surface.js';
import { COLOURS, MATERIALS, painted } from '../palette.js';
import type { Part } from '../part.js';
import { type Rig, jointAt } from '../rig.js';

interface Digit {
  readonly joints: readonly [string, string, string];
  /** Millimetres from the last joint to the tip, which the rig message does not give. */
  readonly tip: number;
  readonly radius: number;
  /** The way that its nail faces. */
  readonly back: Vector3;
}

function finger(name: string, tip: number, radius: number): Digit {
  const joints = [`left${name}Proximal`, `left${name}Intermediate`, `left${name}Distal`] as const;
  return { joints, tip, radius, back: vector(0, 1, 0) };
}

const FINGERS = [finger('Little', 20, 8.9), finger('Ring', 22, 9.7), finger('Middle', 23, 10.1), finger('Index', 22, 10)];
const THUMB: Digit = {
  joints: ['leftThumbMetacarpal', 'leftThumbProximal', 'leftThumbDistal'],
  tip: 28,
  radius: 11.2,
  back: vector(-0.61, 0.5, 0.61).normalize(),
};

/** Sections of the palm, in millimetres from the wrist: along it, its two edges, and its two faces. */
const PALM: readonly { x: number; little: number; thumb: number; back: number; palm: number; hand: number }[] = [
  { x: -50, little: -26, thumb: 26, back: 22, palm: -22, hand: 0 },
  { x: -14, little: -24, thumb: 24, back: 18, palm: -18, hand: 0.1 },
  { x: 8, little: -33, thumb: 31, back: 17, palm: -22, hand: 0.9 },
  { x: 56, little: -52, thumb: 34, back: 17, palm: -16, hand: 1 },
  { x: 78, little: -50, thumb: 34, back: 14, palm: -15, hand: 1 },
];
const THUMB_SECTION = 2;

/** The webs lie this far past the knuckles. */
const WEB = 11;

/** Subdivision shrinks a square cage to a circle of about this share of its half-width. */
const SHRINKAGE = 0.93;

const skin = (position: Vector3, binding: Binding, palmar: number): Vertex => ({
  position,
  binding,
  colour: painted(COLOURS.skin, [COLOURS.palm, palmar]),
});

/** Five vertices across the back from the little finger's edge, and five across the palm on the way home. */
function palmRing(wrist: Vector3, section: (typeof PALM)[number], index: number): Row {
  const side = (height: number): Vertex[] =>
    [0, 0.25, 0.5, 0.75, 1].map((across) => {
      const rounding = across % 1 === 0 ? lerp(0.65, 0.8, ramp(section.x, 0, 60)) : 1;
      const position = vector(section.x, height * rounding, lerp(section.little, section.thumb, across));
      const nearThumb = index === THUMB_SECTION || index === THUMB_SECTION + 1;
      const thumb = nearThumb ? ramp(across, 0.45, 1.1) * (height < 0 ? 0.5 : 0.25) : 0;
      const binding = { leftLowerArm: 1 - section.hand, leftHand: section.hand - thumb, [THUMB.joints[0]]: thumb };
      return skin(position.add(wrist), binding, Number(height < 0) * section.hand);
    });
  return [...side(section.back), ...side(section.palm).reverse()];
}

/** The palm's last ring, which has a vertex on each side of each finger. */
function webRing(rig: Rig): Row {
  const side = (height: number): Vertex[] =>
    [0, 1, 2, 3, 4].map((gap) => {
      const beside = FINGERS.slice(Math.max(0, gap - 1), gap + 1);
      const [first, last = first] = beside.map(({ joints }) => jointAt(rig, joints[0]));
      const edge = beside.length === 1 ? Math.sign(gap - 2) * (beside[0].radius + 2) : 0;
      const shares = beside.map(({ joints }): [string, number] => [joints[0], 0.55 / beside.length]);
      const position = first.lerp(last, 0.5).add(vector(height > 0 ? WEB - 2 : WEB + 2, height, edge));
      return skin(position, { leftHand: 0.45, ...Object.fromEntries(shares) }, Number(height < 0));
    });
  return [...side(12.5), ...side(-13).reverse()];
}

function axisOf(rig: Rig, { joints }: Digit): Vector3 {
  return jointAt(rig, joints[2]).sub(jointAt(rig, joints[1])).normalize();
}

/** A square round a digit, `along` millimetres past one of its joints. */
function digitRing(rig: Rig, digit: Digit, joint: number, along: number, girth: number, binding: Binding): Row {
  const axis = axisOf(rig, digit);
  const centre = jointAt(rig, digit.joints[joint]).addScaledVector(axis, along);
  const [aside, size] = [axis.cross(digit.back), (girth * digit.radius) / SHRINKAGE];
  return [[1, -1], [1, 1], [-1, 1], [-1, -1]].map(([up, across]) => {
    const position = centre.clone().addScaledVector(digit.back, up * size).addScaledVector(aside, across * size);
    return skin(position, binding, Number(up < 0));
  });
}

/** Grows a digit from the four vertices of `root`. Its joints bend between close pairs of rings. */
function digitCage(rig: Rig, digit: Digit, root: Row): Face[] {
  const [first, middle, last] = digit.joints;
  const base = digit === THUMB ? [] : [digitRing(rig, digit, 0, WEB + 10, 1.08, { [first]: 1 })];
  const swell = digit === THUMB ? 1.3 : 1.02;
  const end = digitRing(rig, digit, 2, digit.tip + 1.2, 0.8, { [last]: 1 });
  const rings = [
    ...base,
    digitRing(rig, digit, 1, -5, swell, { [first]: 0.9, [middle]: 0.1 }),
    digitRing(rig, digit, 1, 6, (1 + swell) / 2, { [first]: 0.1, [middle]: 0.9 }),
    digitRing(rig, digit, 2, 0, 0.97, { [middle]: 0.5, [last]: 0.5 }),
    digitRing(rig, digit, 2, digit.tip * 0.5, 0.98, { [last]: 1 }),
  ];
  return [...tube([root, ...rings, end]), end];
}

/** A pale nail, which tells the back of a digit from its pad. */
function nail(rig: Rig, digit: Digit): Face[] {
  const axis = axisOf(rig, digit);
  const aside = axis.clone().cross(digit.back);
  const centre = jointAt(rig, digit.joints[2]).addScaledVector(axis, digit.tip - 9.5);
  const at = (size: number, angle: number): Vertex => {
    const [along, across] = [6.2 * size * Math.cos(angle), 0.58 * digit.radius * size * Math.sin(angle)];
    const height = Math.sqrt((0.94 * digit.radius) ** 2 - across ** 2) - 0.13 * along - 0.014 * along ** 2;
    const position = centre.clone().addScaledVector(axis, along).addScaledVector(aside, -across);
    position.addScaledVector(digit.back, height + (size < 1 ? 0.5 : -0.6));
    return { position, colour: COLOURS.nail, binding: { [digit.joints[2]]: 1 } };
  };
  const rings = [1, 0.85].map((size) => angles(10).map((angle) => at(size, angle)));
  return tube([...rings, Array<Vertex>(10).fill(at(0, 0))]);
}

function handCage(rig: Rig): Face[] {
  const rings = PALM.map((section, index) => palmRing(jointAt(rig, 'leftHand'), section, index));
  const webs = webRing(rig);
  const [near, far] = rings.slice(THUMB_SECTION);
  const thumbRoot = [far[4], near[4], near[5], far[5]];
  return [
    ...tube([...rings, webs]).filter((face) => !face.every((vertex) => thumbRoot.includes(vertex))),
    ...FINGERS.flatMap((digit, at) => digitCage(rig, digit, [webs[at], webs[at + 1], webs[8 - at], webs[9 - at]])),
    ...digitCage(rig, THUMB, [near[4], near[5], far[5], far[4]]),
  ];
}

/** Both hands, from inside the cuffs to the fingertips. */
export function hands(rig: Rig): Part[] {
  const nails = [THUMB, ...FINGERS].flatMap((digit) => nail(rig, digit));
  return [{ name: 'hands', material: MATERIALS.skin, surface: bothSides([...subdivided(handCage(rig), 2), ...nails]) }];
}

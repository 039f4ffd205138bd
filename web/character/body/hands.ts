// The hands and bare forearms: a cage of boxes for the left one, rounded by subdivision and mirrored.
import type { Vector3 } from 'three';
import { loweredSurface } from '../bind-pose.js';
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
  /** How much thicker it grows with each bone towards the palm. */
  readonly swell: number;
  /** The way that its nail faces. */
  readonly back: Vector3;
}

function finger(name: string, tip: number, radius: number): Digit {
  const joints = [`left${name}Proximal`, `left${name}Intermediate`, `left${name}Distal`] as const;
  return { joints, tip, radius, swell: 1.07, back: vector(0, 1, 0) };
}

const FINGERS = [
  finger('Little', 19, 7.7),
  finger('Ring', 21, 8.3),
  finger('Middle', 22, 8.7),
  finger('Index', 21, 8.6),
];
const THUMB: Digit = {
  joints: ['leftThumbMetacarpal', 'leftThumbProximal', 'leftThumbDistal'],
  tip: 27,
  radius: 9.8,
  swell: 1.25,
  back: vector(-0.61, 0.5, 0.61).normalize(),
};

/**
 * Sections of the forearm and the palm, measured from the wrist: the two edges, the two faces and the
 * depth of the hollow. `hand` is the hand joint's share against the forearm's, and `ball` is 1 along the
 * ball of the thumb.
 */
const PALM = [
  { x: -160, little: -35, thumb: 35, back: 33, palm: -33, hollow: 0, hand: 0, ball: 0 },
  { x: -110, little: -33, thumb: 33, back: 29, palm: -30, hollow: 0, hand: 0, ball: 0 },
  { x: -45, little: -26, thumb: 26, back: 21, palm: -21, hollow: 0, hand: 0, ball: 0 },
  { x: -12, little: -25, thumb: 24, back: 20, palm: -19, hollow: 0, hand: 0.15, ball: 0 },
  { x: 9, little: -30, thumb: 28, back: 18, palm: -24, hollow: 4, hand: 0.9, ball: 1 },
  { x: 55, little: -46, thumb: 29, back: 16, palm: -19, hollow: 8, hand: 1, ball: 1 },
  { x: 79, little: -45, thumb: 30, back: 14, palm: -14, hollow: 0, hand: 1, ball: 0 },
] as const;

/** The thumb leaves the palm between this section and the next. */
const THUMB_SECTION = 4;

/** The webs lie this far past the knuckles. */
const WEB = 10;

/** Subdivision shrinks a square cage to a circle of about this share of its half-width. */
const SHRINKAGE = 0.93;

const skin = (position: Vector3, binding: Binding, palmar: number): Vertex => ({
  position,
  binding,
  colour: painted(COLOURS.skin, [COLOURS.palm, palmar]),
});

/** The palm's shape across its five columns, from the little finger's edge. */
const COLUMNS = [
  { thickness: 0.62, hollow: 0, thumb: 0 },
  { thickness: 1, hollow: 0, thumb: 0 },
  { thickness: 1, hollow: 1, thumb: 0.05 },
  { thickness: 1, hollow: -0.3, thumb: 0.35 },
  { thickness: 0.7, hollow: -0.5, thumb: 0.5 },
] as const;

/** Five vertices across the back of the hand, and five back across the palm. */
function palmRing(wrist: Vector3, section: (typeof PALM)[number]): Row {
  const side = (height: number, palmar: number): Vertex[] =>
    COLUMNS.map(({ thickness, hollow, thumb }, column) => {
      const y = height * thickness + palmar * hollow * section.hollow;
      const z = lerp(section.little, section.thumb, column / (COLUMNS.length - 1));
      const ball = thumb * section.ball * lerp(0.5, 1, palmar);
      const binding = {
        leftLowerArm: 1 - section.hand,
        leftHand: section.hand - ball,
        [THUMB.joints[0]]: ball,
      };
      return skin(vector(section.x, y, z).add(wrist), binding, palmar * section.hand);
    });
  return [...side(section.back, 0), ...side(section.palm, 1).reverse()];
}

/** The palm's last ring, which has a vertex on each side of each finger. */
function webRing(rig: Rig): Row {
  const side = (height: number): Vertex[] =>
    [0, 1, 2, 3, 4].map((gap) => {
      const beside = FINGERS.slice(Math.max(0, gap - 1), gap + 1);
      const [first, last = first] = beside.map(({ joints }) => jointAt(rig, joints[0]));
      const edge = beside.length === 1 ? Math.sign(gap - 2) * (beside[0].radius + 1.5) : 0;
      const shares = beside.map(({ joints }): [string, number] => [joints[0], 0.55 / beside.length]);
      const position = first.lerp(last, 0.5).add(vector(height > 0 ? WEB - 5 : WEB + 2, height, edge));
      return skin(position, { leftHand: 0.45, ...Object.fromEntries(shares) }, Number(height < 0));
    });
  return [...side(11), ...side(-11).reverse()];
}

function axisOf(rig: Rig, { joints }: Digit): Vector3 {
  return jointAt(rig, joints[2]).sub(jointAt(rig, joints[1])).normalize();
}

/** A square round a digit, `along` millimetres past one of its joints. */
function digitRing(
  rig: Rig,
  digit: Digit,
  joint: number,
  along: number,
  girth: number,
  binding: Binding,
): Row {
  const axis = axisOf(rig, digit);
  const centre = jointAt(rig, digit.joints[joint]).addScaledVector(axis, along);
  const [aside, size] = [axis.cross(digit.back), (girth * digit.radius) / SHRINKAGE];
  return [[1, -1], [1, 1], [-1, 1], [-1, -1]].map(([up, across]) => {
    const position = centre
      .clone()
      .addScaledVector(digit.back, up * size)
      .addScaledVector(aside, across * size);
    const vertex = skin(position, binding, Number(up < 0));
    return {
      ...vertex,
      colour: painted(vertex.colour, [COLOURS.blush, joint === 2 ? 0.3 * ramp(along, -5, 20) : 0]),
    };
  });
}

/** Grows a digit from the four vertices of `root`. Its joints bend between close pairs of rings. */
function digitCage(rig: Rig, digit: Digit, root: Row): Face[] {
  const [first, middle, last] = digit.joints;
  const { swell } = digit;
  // The thumb's first bone lies within the palm.
  const base = digit === THUMB ? [] : [digitRing(rig, digit, 0, 2 * WEB + 1, swell ** 2, { [first]: 1 })];
  const end = digitRing(rig, digit, 2, digit.tip + 1.5, 0.62, { [last]: 1 });
  const rings = [
    ...base,
    digitRing(rig, digit, 1, -5, swell, { [first]: 0.9, [middle]: 0.1 }),
    digitRing(rig, digit, 1, 6, (1 + swell) / 2, { [first]: 0.1, [middle]: 0.9 }),
    digitRing(rig, digit, 2, 0, 0.97, { [middle]: 0.5, [last]: 0.5 }),
    digitRing(rig, digit, 2, digit.tip * 0.62, 0.98, { [last]: 1 }),
  ];
  return [...tube([root, ...rings, end]), end];
}

/** A pale nail, which tells the back of a digit from its pad. */
function nail(rig: Rig, digit: Digit): Face[] {
  const axis = axisOf(rig, digit);
  const aside = axis.clone().cross(digit.back);
  const centre = jointAt(rig, digit.joints[2]).addScaledVector(axis, digit.tip - 9);
  const at = (size: number, angle: number): Vertex => {
    const [along, across] = [5.6 * size * Math.cos(angle), 0.58 * digit.radius * size * Math.sin(angle)];
    const height = Math.sqrt((0.94 * digit.radius) ** 2 - across ** 2) - 0.13 * along - 0.014 * along ** 2;
    const position = centre.clone().addScaledVector(axis, along).addScaledVector(aside, -across);
    position.addScaledVector(digit.back, height + (size < 1 ? 0.5 : -0.6));
    return { position, colour: COLOURS.nail, binding: { [digit.joints[2]]: 1 } };
  };
  const rings = [1, 0.85].map((size) => angles(10).map((angle) => at(size, angle)));
  return tube([...rings, Array<Vertex>(10).fill(at(0, 0))]);
}

/** Each digit takes the place of one face: the fingers at the end, and the thumb on the side. */
function handCage(rig: Rig): Face[] {
  const rings = PALM.map((section) => palmRing(jointAt(rig, 'leftHand'), section));
  const webs = webRing(rig);
  const [near, far] = rings.slice(THUMB_SECTION);
  const thumbRoot = [near[4], near[5], far[5], far[4]];
  return [
    ...tube([...rings, webs]).filter((face) => !face.every((vertex) => thumbRoot.includes(vertex))),
    ...FINGERS.flatMap((digit, at) =>
      digitCage(rig, digit, [webs[at], webs[at + 1], webs[8 - at], webs[9 - at]]),
    ),
    ...digitCage(rig, THUMB, thumbRoot),
  ];
}

/** Both hands, from inside the cuffs to the fingertips. */
export function hands(rig: Rig): Part[] {
  const nails = [THUMB, ...FINGERS].flatMap((digit) => nail(rig, digit));
  return [
    {
      name: 'hands',
      material: MATERIALS.skin,
      surface: bothSides(loweredSurface(rig, [...subdivided(handCage(rig), 2), ...nails])),
    },
  ];
}

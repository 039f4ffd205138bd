// Hair, parted on one side and swept back to a bun, so that it hides neither the brows nor the ears.

/** A place on the scalp: degrees to the left of the front, and degrees up. */
export type ScalpAngles = readonly [number, number];

/** A line that the hair follows, and how far it stands off the scalp. */
export interface Guide {
  readonly path: readonly ScalpAngles[];
  readonly lift: number;
}

/** Locks are spread evenly between neighbouring guides. */
export interface LockGroup {
  readonly guides: readonly Guide[];
  readonly locks: number;
  readonly halfWidth: number;
  readonly segments: number;
}

/** A ball of coils, which `twist` by so many radians from its base to its top. */
export const BUN = { bearing: [180, 61], lift: 34, radius: 55, coils: 11, twist: 1.5 } as const;

/** Degrees up to the hairline, at even steps from the front round to the nape. */
export const HAIRLINE = [50, 47, 37, 20, -6, -22, -42, -52, -58, -60] as const;

/** From the parting, across the forehead. The first guide is its edge. */
const FRINGE: LockGroup = {
  locks: 10,
  halfWidth: 19,
  segments: 22,
  guides: [
    { path: [[29, 48], [2, 41], [-32, 32], [-60, 17], [-84, 2], [-122, 4]], lift: 6 },
    { path: [[28, 50], [-4, 50], [-42, 39], [-72, 23], [-106, 15], [-156, 36]], lift: 20 },
    { path: [[30, 56], [-8, 62], [-54, 52], [-88, 38], [-122, 33], [-165, 46]], lift: 21 },
    { path: [[38, 66], [-10, 76], [-76, 67], [-112, 55], [-145, 50], [-175, 54]], lift: 16 },
    { path: [[70, 78], [60, 86], [-120, 86], [-160, 76], [-172, 66], [-180, 56]], lift: 10 },
  ],
};

/** From the parting, down the left temple. */
const PARTED_SIDE: LockGroup = {
  locks: 7,
  halfWidth: 18,
  segments: 17,
  guides: [
    { path: [[22, 50], [42, 37], [62, 19], [84, 2], [122, 4]], lift: 6 },
    { path: [[24, 52], [54, 44], [78, 27], [108, 17], [156, 36]], lift: 18 },
    { path: [[26, 60], [66, 57], [96, 44], [126, 38], [168, 48]], lift: 16 },
    { path: [[36, 76], [90, 77], [135, 70], [162, 63], [178, 56]], lift: 10 },
  ],
};

/** Drawn up from the back of the neck. */
const NAPE: LockGroup = {
  locks: 13,
  halfWidth: 21,
  segments: 10,
  guides: [
    { path: [[100, -28], [110, -6], [136, 16], [170, 50]], lift: 6 },
    { path: [[128, -50], [136, -18], [152, 18], [175, 52]], lift: 11 },
    { path: [[180, -64], [180, -24], [180, 16], [180, 52]], lift: 12 },
    { path: [[-128, -50], [-136, -18], [-152, 18], [-175, 52]], lift: 11 },
    { path: [[-100, -28], [-110, -6], [-136, 16], [-170, 50]], lift: 6 },
  ],
};

/** A loose lock in front of each ear frames the face. */
const LOOSE: LockGroup = {
  locks: 2,
  halfWidth: 9,
  segments: 12,
  guides: [-1, 1].map((side) => ({
    path: [[side * 62, 28], [side * 72, 6], [side * 74, -11], [side * 68, -27]],
    lift: 4,
  })),
};

/** Every group of locks. */
export const LOCK_GROUPS: readonly LockGroup[] = [FRINGE, PARTED_SIDE, NAPE, LOOSE];

/** The guides that overhang the face. */
export const FRINGE_GUIDES: readonly Guide[] = [FRINGE.guides[0], PARTED_SIDE.guides[0]];

// The daemon's messages, as docs/protocol.md describes them. Times are seconds on the character's clock.

/** x, y, z. */
export type Vector = readonly [number, number, number];

/** x, y, z, w. */
export type Quaternion = readonly [number, number, number, number];

/** One behaviour of the language. The daemon checks its keys. */
export interface Behaviour {
  type: string;
  id?: string | number;
  /** A `LOW` behaviour gives way to the others, and its block does not wait for it to end. */
  priority?: 'NORMAL' | 'LOW';
  /** How large a face, a head movement or a named gesture is. */
  amount?: number | string;
  /** How many more strokes a head movement or a named gesture makes after its first. */
  repetition?: number | string;
  /** Of a named gesture: arm lengths by which the hands are higher, from -0.5 to 0.5. */
  height?: number;
  /** Of a named gesture: arm lengths by which each hand is further out, from -0.5 to 0.5. */
  width?: number;
  /** Of a speech or a state: how much the character gestures by itself, from 0 to 1. */
  expressivity?: number;
  [key: string]: unknown;
}

/** How a block joins those that are running or queued. */
export type Composition = 'MERGE' | 'APPEND' | 'CONTINUE' | 'REPLACE';

/** Behaviours that are scheduled together. */
export interface BlockMessage {
  type?: 'behaviours';
  id?: string | number;
  composition?: Composition;
  data?: readonly Behaviour[];
}

/** A block in any of its forms, or its text in JSON, BML 1.0 or SiGML. */
export type Performable = BlockMessage | Behaviour | readonly Behaviour[] | string;

/** An error or a warning. `path` is a JSON Pointer into the message that caused it. */
export interface Issue {
  path: string;
  message: string;
}

/** When a block will play. If that is not known yet, `end` is null and `start` the earliest possible. */
export interface Accepted {
  id: string;
  /** Unique on the character, which `id` need not be. */
  handle: number;
  composition: Composition;
  start: number;
  end: number | null;
  warnings: Issue[];
}

/** When a block plays, once that is known. */
export interface Schedule {
  start: number;
  end: number;
}

/** How far speech had come when it was cut off. */
export interface Heard {
  /** Seconds of its audio that were played. */
  spoken: number;
  /** Its text, up to and including `word`. */
  heard: string;
  /** The last word that had begun, if any had, and its place from 0. */
  word?: string;
  wordIndex?: number;
}

/** A sync point that has passed: `start`, `end`, or `BEHAVIOUR_ID:POINT`. */
export interface Progress extends Partial<Heard> {
  id: string;
  handle: number;
  sync: string;
  t: number;
  interrupted?: boolean;
}

/** How the daemon speaks a text. */
export interface VoiceSettings {
  /** An engine, or one of its voices: `flite`, `espeak-ng:de`, `piper:en_US-john-medium`. */
  voice?: string;
  /** A BCP 47 tag, such as `en-GB`. */
  lang?: string;
  /** How many times the usual pace, from 0.5 to 2. */
  rate?: number;
}

/** The avatars, faces, gestures and voices that the daemon has, and what each of its characters wears. */
export interface Cast {
  avatars: string[];
  faces: string[];
  gestures: string[];
  /** The default is first. */
  voices: { name: string; lang: string }[];
  characters: { name: string; avatar: string }[];
}

/** One of VRM's 55 joints. Its glTF node's rotation is `before` × the pose's × `after`. */
export interface Joint {
  name: string;
  parent: string | null;
  position: Vector;
  node?: number;
  nodeName?: string;
  before?: Quaternion;
  after?: Quaternion;
}

/** A glTF node that must hang from another, with this local transform, to follow its joint. */
export interface Reparenting {
  node: number;
  parent: number;
  position: Vector;
  rotation: Quaternion;
  scale: Vector;
}

/** A morph target that a weight drives, by its glTF indices. */
export interface MorphTarget {
  mesh: number;
  index: number;
  weight: number;
}

/** The joints and weights that poses refer to, and how they apply to the avatar's file. */
export interface Rig {
  weights: string[];
  joints: Joint[];
  avatar: { name: string; url: string; position: Vector; rotation: Quaternion; scale: number };
  reparentings?: Reparenting[];
  morphs?: Record<string, MorphTarget[]>;
  expressions?: Record<string, string>;
  /** The pose of a character that is doing nothing. */
  rest?: Omit<Pose, 't'>;
}

/** The body at one instant. A weight that is left out is 0, and a joint the identity. */
export interface Pose {
  t: number;
  weights: Record<string, number>;
  joints: Record<string, Quaternion>;
  /** The hips' offset from rest, in metres; zero if it is left out. */
  hips?: Vector;
}

/** A part of a 2D face. `x` and `y` are its place at rest, and `frames` any names of its frames. */
export interface Layer {
  name: string;
  parent: string | null;
  x: number;
  y: number;
  pivot: readonly [number, number];
  frames?: string[];
}

/** The layers that a 2D face's poses refer to. `art` is the path of its SVG. */
export interface FaceRig {
  face: string;
  art?: string;
  layers: Layer[];
  /** The pose of a character that is doing nothing. */
  rest?: Omit<FacePose, 't'>;
}

/** A layer at one instant, before its parent's movement. `rotation` is in degrees, clockwise. */
export interface LayerPose {
  frame: number | string;
  x: number;
  y: number;
  rotation: number;
  scale: number;
  scaleX?: number;
  scaleY?: number;
  opacity: number;
}

/** A 2D face at one instant. */
export interface FacePose {
  t: number;
  layers: Record<string, LayerPose>;
}

/** A slice of a block's sound, which starts at `t`. `pcm` is mono s16le in base64. */
export interface AudioSlice {
  id: string;
  handle: number;
  t: number;
  sampleRate: number;
  pcm: string;
}

/** What a character is doing in a conversation. */
export type State = 'idle' | 'listening' | 'thinking' | 'speaking';

/** What may change with the state. Each is from 0 to 1, and lasts until it is changed. */
export interface StateOptions {
  /** How much the character moves between messages. */
  life?: number;
  /** How much it gestures by itself in a speech that has no `expressivity` of its own. */
  expressivity?: number;
}

/** A block that is running or queued. */
export interface BlockStatus extends Omit<Accepted, 'warnings'> {
  running: boolean;
}

/** A character's state at the time `t`. */
export interface CharacterStatus {
  t: number;
  avatar: string;
  state: State;
  life: number;
  expressivity: number;
  dominant: 'RIGHT' | 'LEFT';
  /** The shifts in force, oldest first, as behaviours without times. */
  shifts: Behaviour[];
  targets: { name: string; position: Vector }[];
  /** The oldest 1,000 of the `blockCount` that are running or queued. */
  blocks: BlockStatus[];
  blockCount: number;
}

/** What outlasts a character's blocks. */
export interface Settings
  extends Omit<CharacterStatus, 't' | 'targets' | 'blocks' | 'blockCount'>, VoiceSettings {
  /** The Unix time at which the daemon made the character. A new one means that all else was reset. */
  created: number;
  /** False if our token is only for watching. */
  maySend: boolean;
  /** The avatar that the character started in. */
  initialAvatar: string;
  /** The state while no voice is played or heard. */
  chosenState: State;
  /** Of the resting emotion, from 0 to 100; 50 is neutral. */
  mood: number;
}

/** A sync point, at so many seconds from its block's start. */
export interface SyncPoint {
  sync: string;
  offset: number;
}

/** One behaviour of a block, as it is scheduled. */
export interface BehaviourOutline {
  type: string;
  id?: string;
  /** It is a speech with a voice. */
  voiced?: true;
  /** Those whose times are known. */
  points: SyncPoint[];
  /** The marks, words or glosses that it reports. */
  marks: SyncPoint[];
}

/** A block's times, and the first 64 of its `behaviourCount` behaviours. */
export interface Outline extends Omit<Accepted, 'warnings'> {
  behaviours: BehaviourOutline[];
  behaviourCount: number;
}

/** What a `check` found in one message: its errors if it would be refused, or else its warnings. */
export interface Checked {
  type: string;
  /** When `bmld render` would play it, in seconds. */
  at: number;
  errors?: Issue[];
  warnings?: Issue[];
}

/** Whatever the daemon sends. */
export type Incoming =
  | ({ type: 'accepted' } & Accepted)
  | ({ type: 'scheduled'; id: string; handle: number } & Schedule)
  | ({ type: 'audio' } & AudioSlice)
  | ({ type: 'progress' } & Progress)
  | ({ type: 'outline' } & Outline)
  | ({ type: 'settings' } & Settings)
  | ({ type: 'cast' } & Cast)
  | ({ type: 'status'; tag?: number } & CharacterStatus)
  | ({ type: 'rig'; tag?: number } & (Rig | FaceRig))
  | ({ type: 'frame'; seq: number } & (Pose | FacePose))
  | { type: 'checked'; results: Checked[] }
  | { type: 'done' }
  | { type: 'pong'; t: number }
  | { type: 'error'; id?: string; handle?: number; errors: Issue[]; closing?: true; late?: true }
  | { type: 'warning'; id?: string; handle?: number; warnings: Issue[]; late?: true };

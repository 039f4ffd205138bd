export { decodeFrame } from './binary.js';
export { type Poser, bind } from './binding.js';
export type { Block, Ending } from './block.js';
export { type Character, type CharacterEvents, type Options, type Status, connect } from './character.js';
export { BmldError, type ErrorCode } from './error.js';
export { type Face, type FaceEvents, type FaceOptions, showFace } from './face/face.js';
export { type FacePicture, bindFace } from './face/picture.js';
export type { SocketClass } from './link.js';
export type {
  Accepted,
  Behaviour,
  BlockMessage,
  Cast,
  FacePose,
  FaceRig,
  Issue,
  Joint,
  Layer,
  LayerPose,
  Performable,
  Pose,
  Quaternion,
  Rig,
  Vector,
} from './messages.js';
export type { Loader, Model, SceneNode } from './model.js';
export { type Puppet, type PuppetEvents, drive, show } from './puppet.js';

export { fromAzure } from './adapters/azure.js';
export { fromElevenLabs } from './adapters/elevenlabs.js';
export { fromPolly } from './adapters/polly.js';
export { fromRhubarb } from './adapters/rhubarb.js';
export { decodeFrame } from './binary.js';
export { type Poser, bind } from './model/binding.js';
export type { Block, BlockEvents, Ending } from './block.js';
export {
  type Character, type CharacterEvents, type Options, type Status, type Which, connect,
} from './character.js';
export { BmldError, type ErrorCode } from './error.js';
export { type Face, type FaceEvents, type FaceOptions, showFace } from './face/face.js';
export { type FacePicture, bindFace } from './face/picture.js';
export {
  type Microphone,
  type MicrophoneEvents,
  type MicrophoneOptions,
  openMicrophone,
} from './hearing/microphone.js';
export type { SocketClass } from './connection.js';
export type {
  Accepted,
  Behaviour,
  BehaviourOutline,
  BlockMessage,
  BlockStatus,
  Cast,
  CharacterStatus,
  Composition,
  FacePose,
  FaceRig,
  Heard,
  Issue,
  Joint,
  Layer,
  LayerPose,
  Outline,
  Performable,
  Pose,
  Progress,
  Quaternion,
  Rig,
  Schedule,
  Settings,
  State,
  StateOptions,
  SyncPoint,
  Vector,
  VoiceSettings,
} from './messages.js';
export type { Loader, Model, SceneNode } from './model/model.js';
export { type Puppet, type PuppetEvents, drive, show } from './model/puppet.js';
export { connectWithPageToken } from './page-token.js';
export type { Bytes } from './speech/bytes.js';
export type { AudioFormat, Chunk, Sound, Speech, SpeechOptions, Timing, Timings } from './speech/speech.js';
export type { SpeechStream } from './speech/stream.js';
export { type Voice, type VoiceEvents, type VoiceOptions, playVoice } from './voice/voice.js';

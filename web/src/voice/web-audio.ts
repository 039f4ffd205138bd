// The DOM's audio types, named so that the package's types compile in a project without the DOM's.

/** An `AudioContext`. */
export type SoundContext =
  typeof globalThis extends { AudioContext: { prototype: infer Type } } ? Type : never;

/** An `AudioNode`. */
export type SoundNode = typeof globalThis extends { AudioNode: { prototype: infer Type } } ? Type : never;

/** A `MediaStream`. */
export type SoundStream = typeof globalThis extends { MediaStream: { prototype: infer Type } } ? Type : never;

import { type Poser, bind } from './binding.js';
import type { Character } from '../character.js';
import { Emitter } from '../emitter.js';
import type { Pose, Rig } from '../messages.js';
import { type Loader, type Model, type SceneNode, disposeModel } from './model.js';

/** What `Puppet.on` can listen to. */
export interface PuppetEvents<Loaded> {
  /** The character has another rig, and the model holds still until it is ready. */
  loading: Rig;
  /** The model follows the character from now on. */
  ready: Loaded;
  /** The model could not be fetched or read, or is not the character's avatar. */
  error: Error;
}

/** How a puppet gets its models, adds them to the scene and frees them. */
interface ModelSource<Loaded> {
  fetch(rig: Rig): Promise<Loaded>;
  add?(model: Loaded): void;
  discard?(model: Loaded): void;
}

// Springs would fly apart if they took a long pause as one step.
const LONGEST_STEP_SECONDS = 0.05;

/** A model that follows a character. Make it with `show` or `drive`. */
export class Puppet<Loaded extends Model = Model> extends Emitter<PuppetEvents<Loaded>> {
  readonly #stopListening: () => void;
  #rig?: Rig;
  #model?: Loaded;
  #poser?: Poser;
  #lastUpdate = -Infinity;
  #isDisposed = false;

  constructor(private readonly character: Character, private readonly source: ModelSource<Loaded>) {
    super();
    this.#stopListening = character.on('rig', (rig) => void this.#loadModel(rig));
    const { rig } = character;
    // Deferred, so that the caller can add listeners first.
    if (rig) queueMicrotask(() => void this.#loadModel(rig));
  }

  /** The model, once it is ready. */
  get model(): Loaded | undefined {
    return this.#model;
  }

  /** Call before drawing each picture, in place of `vrm.update`. Returns the pose that it applied. */
  update(now: number = performance.now()): Pose | undefined {
    const pose = this.character.pose(now);
    if (!pose || !this.#poser) return undefined;
    this.#poser(pose, Math.min((now - this.#lastUpdate) / 1000, LONGEST_STEP_SECONDS));
    this.#lastUpdate = now;
    return pose;
  }

  /** Stops following. A model that `show` loaded is removed and freed. */
  dispose(): void {
    this.#isDisposed = true;
    this.#stopListening();
    this.#rig = undefined;
    this.#replace(undefined, undefined);
  }

  async #loadModel(rig: Rig): Promise<void> {
    // A reconnection brings the same rig again.
    if (this.#isDisposed || JSON.stringify(rig) === JSON.stringify(this.#rig)) return;
    this.#rig = rig;
    this.#poser = undefined;
    this.emit('loading', rig);
    let model: Loaded | undefined;
    try {
      model = await this.source.fetch(rig);
      const poser = await bind(model, rig);
      if (this.#rig !== rig) return this.source.discard?.(model);
      this.#replace(model, poser);
      this.emit('ready', model);
    } catch (error) {
      if (model) this.source.discard?.(model);
      if (this.#rig === rig) this.#fail(error);
    }
  }

  #replace(model: Loaded | undefined, poser: Poser | undefined): void {
    if (this.#model) this.source.discard?.(this.#model);
    if (model) this.source.add?.(model);
    this.#model = model;
    this.#poser = poser;
  }

  #fail(cause: unknown): void {
    this.#rig = undefined;
    this.#replace(undefined, undefined);
    const error = cause instanceof Error ? cause : new Error(String(cause));
    // With no listener, the user would get an empty scene and no reason.
    if (!this.emit('error', error)) console.error(error);
  }
}

/** Loads the character's avatar from the daemon into `parent`, and swaps it whenever that changes. */
export function show<Loaded extends Model>(
  character: Character,
  parent: SceneNode,
  loader: Loader<Loaded>,
): Puppet<Loaded> {
  return new Puppet(character, {
    fetch: (rig) => loader.loadAsync(new URL(rig.avatar.url, character.origin).href),
    add: (model) => parent.add(model.scene),
    discard(model) {
      parent.remove(model.scene);
      disposeModel(model);
    },
  });
}

/** Drives a model that you loaded, from the same file as the character's avatar. See `bind`. */
export function drive<Loaded extends Model>(character: Character, model: Loaded): Puppet<Loaded> {
  return new Puppet(character, { fetch: async () => model });
}

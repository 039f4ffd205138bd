import type { Character } from '../character.js';
import { Emitter } from '../emitter.js';
import { BmldError } from '../error.js';
import type { FaceRig } from '../messages.js';
import { FaceFeed, type Subscription } from './feed.js';
import type { PageElement } from './page-element.js';
import { type FacePicture, bindFace } from './picture.js';

/** How to show a face. */
export interface FaceOptions {
  /** Frames a second to ask for; by default the daemon's. It is drawn at the display's rate all the same. */
  fps?: number;
}

/** What `Face.on` can listen to. */
export interface FaceEvents {
  /** The art has been read, on each connection. Any errors about parts that it lacks follow. */
  ready: FaceRig;
  /** The daemon has no such face, or its art is missing, unreadable or incomplete. */
  error: BmldError;
}

async function fetchArt({ face, art }: FaceRig, origin: string): Promise<string> {
  if (art === undefined) throw new BmldError('art', `the definition of "${face}" names no art`);
  const url = new URL(art, origin);
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await response.text();
  } catch (cause) {
    const { message } = cause as Error;
    throw new BmldError('art', `the art of "${face}" could not be fetched from ${url}: ${message}`);
  }
}

/** A 2D face that follows a character. Make it with `showFace`. */
export class Face extends Emitter<FaceEvents> {
  readonly #feed: FaceFeed;
  readonly #stopListening: () => void;
  /** The rig whose art is wanted. Art that arrives for any other is stale. */
  #rig?: FaceRig;
  #picture?: FacePicture;
  #animation = 0;

  constructor(
    private readonly character: Character,
    private readonly parent: PageElement,
    subscription: Subscription,
  ) {
    super();
    this.#feed = new FaceFeed(character, subscription, {
      receivedRig: (rig) => void this.#load(rig),
      refused: (error) => this.#fail(error),
    });
    this.#stopListening = character.on('status', (status) => status === 'closed' && this.dispose());
    if (character.status === 'closed') this.dispose();
  }

  /** Disconnects, and takes the face out of the page. Closing the character does the same. */
  dispose(): void {
    this.#stopListening();
    this.#feed.close();
    this.#clear();
  }

  // The art is fetched on each connection, since a daemon is often restarted to show a new drawing.
  async #load(rig: FaceRig): Promise<void> {
    this.#rig = rig;
    cancelAnimationFrame(this.#animation);
    try {
      const art = await fetchArt(rig, this.character.origin);
      if (this.#rig !== rig) return;
      const picture = bindFace(art, rig, (error) => queueMicrotask(() => this.#report(error)));
      this.#draw(picture, performance.now());
      this.emit('ready', rig);
    } catch (error) {
      if (this.#rig === rig) this.#fail(error as BmldError);
    }
  }

  #draw(picture: FacePicture, now: number): void {
    this.#animation = requestAnimationFrame((next) => this.#draw(picture, next));
    const pose = this.#feed.pose(now);
    if (!pose) return;
    picture.apply(pose);
    // The picture is added only after its first pose. Before that, all of its frames would show at once.
    if (picture === this.#picture) return;
    if (this.#picture) this.#picture.element.replaceWith(picture.element);
    else this.parent.append(picture.element);
    this.#picture = picture;
  }

  #clear(): void {
    cancelAnimationFrame(this.#animation);
    this.#picture?.element.remove();
    this.#picture = this.#rig = undefined;
  }

  #fail(error: BmldError): void {
    this.#clear();
    this.#report(error);
  }

  #report(error: BmldError): void {
    // With no listener, the user would get an empty box and no reason.
    if (!this.emit('error', error)) console.error(error);
  }
}

/** Draws the character as the daemon's face of that name, inside `parent`, and keeps it moving. */
export function showFace(
  character: Character,
  parent: PageElement,
  face: string,
  options: FaceOptions = {},
): Face {
  return new Face(character, parent, { face, fps: options.fps });
}

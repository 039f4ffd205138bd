import type { Character } from '../character.js';
import { type BmldError, refusal } from '../error.js';
import type { Link } from '../link.js';
import type { FacePose, FaceRig, Incoming } from '../messages.js';
import { Playback } from '../playback.js';
import { PING } from '../requests.js';
import { facePoseBetween } from './pose.js';

/** What to subscribe to. */
export interface Subscription {
  face: string;
  fps?: number;
}

interface FeedOwner {
  /** On each connection. */
  rigged(rig: FaceRig): void;
  refused(error: BmldError): void;
}

/** A face's frames. It has a socket of its own because a socket watches one thing. */
export class Feed {
  readonly #playback = new Playback(facePoseBetween);
  readonly #link: Link;

  constructor(
    private readonly character: Character,
    subscription: Subscription,
    private readonly owner: FeedOwner,
  ) {
    this.#link = character.openLink({
      opened: () => this.#link.send(JSON.stringify({ type: 'subscribe', ack: true, ...subscription })),
      received: (message) => this.#receive(message),
      lost() {},
      // After a refusal no frames come, and the silence would be taken for a lost connection.
      quiet: () => this.#link.send(PING),
    });
  }

  /** `now` is on `performance.now()`'s clock. */
  pose(now: number): FacePose | undefined {
    return this.#playback.sample(now / 1000, this.character.voice?.timeHeard(now));
  }

  close(): void {
    this.#link.close();
  }

  #receive(message: Incoming): void {
    if (message.type === 'frame' && 'layers' in message) {
      this.#playback.add(message, performance.now() / 1000);
    } else if (message.type === 'rig' && 'layers' in message) {
      this.#playback.clear();
      this.owner.rigged(message);
    } else if (message.type === 'error') {
      this.owner.refused(refusal(message.errors));
    }
  }
}

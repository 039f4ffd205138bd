import type { Character } from '../character.js';
import { type BmldError, refusal } from '../error.js';
import { type Connection, PING } from '../connection.js';
import type { FacePose, FaceRig, Incoming } from '../messages.js';
import { JitterBuffer } from '../jitter-buffer.js';
import { facePoseBetween } from './pose.js';

/** What to subscribe to. */
export interface Subscription {
  face: string;
  fps?: number;
}

interface FeedHandlers {
  /** Called on each connection. */
  receivedRig(rig: FaceRig): void;
  refused(error: BmldError): void;
}

/** A face's frames. It has a socket of its own because a socket has one subscription. */
export class FaceFeed {
  readonly #frames = new JitterBuffer(facePoseBetween);
  readonly #connection: Connection;

  constructor(
    private readonly character: Character,
    subscription: Subscription,
    private readonly handlers: FeedHandlers,
  ) {
    this.#connection = character.openConnection({
      opened: () => this.#connection.send(JSON.stringify({ type: 'subscribe', ack: true, ...subscription })),
      received: (message) => this.#receive(message),
      lost: () => this.#frames.end(performance.now() / 1000),
      // After a refusal no frames come, and the silence would be taken for a lost connection.
      quiet: () => this.#connection.send(PING),
    });
  }

  /** `now` is on `performance.now()`'s clock. */
  pose(now: number): FacePose | undefined {
    return this.#frames.sample(now / 1000, this.character.voice?.timeHeard(now));
  }

  close(): void {
    this.#connection.close();
  }

  #receive(message: Incoming): void {
    if (message.type === 'frame' && 'layers' in message) {
      this.#frames.add(message, performance.now() / 1000);
    } else if (message.type === 'rig' && 'layers' in message) {
      this.#frames.reset(message.rest);
      this.handlers.receivedRig(message);
    } else if (message.type === 'error') {
      this.handlers.refused(refusal(message.errors));
    }
  }
}

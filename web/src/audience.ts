import { type Block, TrackedBlock } from './block.js';
import { BmldError } from './error.js';
import { Ledger } from './ledger.js';
import type { Link, LinkOwner } from './link.js';
import type { Incoming } from './messages.js';

// Events come only with frames, so ask for the fewest.
const SUBSCRIPTION = JSON.stringify({ type: 'subscribe', fps: 1, events: true, format: 'binary', ack: true });

interface AudienceOwner {
  /** An attempt to listen has succeeded or failed. */
  tried(): void;
  heard(block: Block): void;
}

/**
 * Follows every sender's blocks. It has a socket of its own because nothing in an `accepted` says whose
 * it is: on the socket that sends, another's could be taken for the answer to ours.
 */
export class Audience {
  readonly #ledger = new Ledger();
  readonly #link: Link;

  constructor(openLink: (owner: LinkOwner) => Link, private readonly owner: AudienceOwner) {
    this.#link = openLink({
      opened: () => this.#link.send(SUBSCRIPTION),
      received: (message) => this.#receive(message),
      lost: () => {
        this.#forget();
        owner.tried();
      },
    });
  }

  close(): void {
    this.#link.close();
    this.#forget();
  }

  #receive(message: Incoming): void {
    if (message.type === 'progress') {
      this.#ledger.record(message);
    } else if (message.type === 'scheduled') {
      this.#ledger.schedule(message.id, message);
    } else if (message.type === 'accepted') {
      const block = new TrackedBlock();
      this.#ledger.open(block, message);
      this.owner.heard(block);
    } else if (message.type === 'rig') {
      this.owner.tried();
    }
  }

  #forget(): void {
    this.#ledger.failAll(new BmldError('disconnected', 'the connection to bmld ended'));
  }
}

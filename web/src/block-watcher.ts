import { type Block, TrackedBlock } from './block.js';
import { BmldError } from './error.js';
import { BlockTable } from './block-table.js';
import type { Connection, ConnectionHandlers } from './connection.js';
import type { Incoming } from './messages.js';

// Events come only with frames, so ask for the fewest.
const SUBSCRIPTION = JSON.stringify({ type: 'subscribe', fps: 1, events: true, format: 'binary', ack: true });

interface WatcherHandlers {
  /** An attempt to listen has succeeded or failed. */
  tried(): void;
  heard(block: Block): void;
}

/**
 * Follows every sender's blocks. It has a socket of its own because nothing in an `accepted` says whose
 * it is: on the socket that sends, another's could be taken for the answer to ours.
 */
export class BlockWatcher {
  readonly #ledger = new BlockTable();
  readonly #connection: Connection;

  constructor(
    openConnection: (handlers: ConnectionHandlers) => Connection,
    private readonly handlers: WatcherHandlers,
  ) {
    this.#connection = openConnection({
      opened: () => this.#connection.send(SUBSCRIPTION),
      received: (message) => this.#receive(message),
      lost: () => {
        this.#forget();
        handlers.tried();
      },
    });
  }

  close(): void {
    this.#connection.close();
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
      this.handlers.heard(block);
    } else if (message.type === 'rig') {
      this.handlers.tried();
    }
  }

  #forget(): void {
    this.#ledger.failAll(new BmldError('disconnected', 'the connection to bmld ended'));
  }
}

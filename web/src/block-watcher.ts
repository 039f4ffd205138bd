import { type Block, TrackedBlock } from './block.js';
import { BmldError } from './error.js';
import { BlockTable } from './block-table.js';
import type { Connection, ConnectionHandlers } from './connection.js';
import type { Incoming } from './messages.js';

// The daemon sends events only with frames, so this asks for the fewest frames.
const SUBSCRIPTION = JSON.stringify({ type: 'subscribe', fps: 1, events: true, format: 'binary', ack: true });

interface WatcherHandlers {
  /** An attempt to subscribe has succeeded or failed. */
  tried(): void;
  accepted(block: Block): void;
}

/**
 * Follows every sender's blocks. It has a socket of its own because a block that is sent as an array or as
 * text cannot carry a tag, so on the sending socket another's `accepted` could be taken for ours.
 */
export class BlockWatcher {
  readonly #blocks = new BlockTable();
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
    this.#blocks.receive(message);
    if (message.type === 'accepted') {
      const block = new TrackedBlock();
      this.#blocks.add(block, message);
      this.handlers.accepted(block);
    } else if (message.type === 'rig') {
      this.handlers.tried();
    }
  }

  #forget(): void {
    this.#blocks.failAll(new BmldError('disconnected', 'the connection to bmld ended'));
  }
}

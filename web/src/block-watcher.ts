import { type Block, TrackedBlock } from './block.js';
import { BmldError } from './error.js';
import { BlockTable } from './block-table.js';
import type { Connection, ConnectionHandlers } from './connection.js';
import type { Accepted, Incoming, Settings } from './messages.js';

// The daemon sends events only with frames, so this asks for the fewest frames.
const SUBSCRIPTION = { type: 'subscribe', fps: 1, format: 'binary', ack: true };

/** The options of `subscribe` that a watcher is for. */
export interface Topics {
  events?: boolean;
  outlines?: boolean;
  settings?: boolean;
}

interface WatcherHandlers {
  /** An attempt to subscribe has succeeded or failed. */
  tried(): void;
  accepted(block: Block): void;
  changed(settings: Settings): void;
}

/**
 * Follows every sender's blocks, and the settings that they leave. It has a socket of its own because a block
 * that is sent as an array or as text cannot carry a tag, so on the sending socket another's `accepted` could
 * be taken for ours.
 */
export class BlockWatcher {
  readonly #blocks = new BlockTable();
  readonly #connection: Connection;

  constructor(
    openConnection: (handlers: ConnectionHandlers) => Connection,
    topics: Topics,
    private readonly handlers: WatcherHandlers,
  ) {
    this.#connection = openConnection({
      opened: () => this.#connection.send(JSON.stringify({ ...SUBSCRIPTION, ...topics })),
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
    // A block that was there before we subscribed comes only as an outline.
    const isEarlier = message.type === 'outline' && !this.#blocks.has(message.handle);
    if (isEarlier) this.#add({ ...message, warnings: [] });
    else if (message.type === 'accepted') this.#add(message);
    else if (message.type === 'settings') this.handlers.changed(message);
    else if (message.type === 'rig') this.handlers.tried();
    this.#blocks.receive(message);
  }

  #add(accepted: Accepted): void {
    const block = new TrackedBlock();
    this.#blocks.add(block, accepted);
    this.handlers.accepted(block);
  }

  #forget(): void {
    this.#blocks.failAll(new BmldError('disconnected', 'the connection to bmld ended'));
  }
}

import type { TrackedBlock } from './block.js';
import { type BmldError, refusal } from './error.js';
import type { Accepted, Incoming } from './messages.js';

/** The blocks that have been accepted and have not ended, by handle. */
export class BlockTable {
  readonly #blocks = new Map<number | undefined, TrackedBlock>();

  add(block: TrackedBlock, accepted: Accepted): void {
    this.#blocks.set(accepted.handle, block);
    block.accept(accepted);
  }

  has(handle: number): boolean {
    return this.#blocks.has(handle);
  }

  /** Passes an event to its block. Any other message, or an event of a block that is not here, is ignored. */
  receive(message: Incoming): void {
    const block = 'handle' in message && this.#blocks.get(message.handle);
    if (!block) return;
    if (message.type === 'progress') block.pass(message);
    else if (message.type === 'scheduled') block.schedule(message);
    else if (message.type === 'outline') block.describe(message);
    else if (message.type === 'warning' && message.late) block.warn(message.warnings);
    else if (message.type === 'error' && message.late) block.error = refusal(message.errors, 'failed');
    if (block.isOver) this.#blocks.delete(block.handle);
  }

  failAll(error: BmldError): void {
    for (const block of this.#blocks.values()) block.fail(error);
    this.#blocks.clear();
  }
}

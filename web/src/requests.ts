import type { TrackedBlock } from './block.js';
import { type BmldError, refusal } from './error.js';
import type { Incoming } from './messages.js';

/** The final reply to a request. */
export type Reply = Extract<
  Incoming,
  { type: 'accepted' | 'cast' | 'checked' | 'done' | 'error' | 'pong' | 'rig' | 'status' }
>;

/** A message that may come between a request and its final reply. */
export type Interim = Extract<Incoming, { type: 'warning' | 'progress' }>;

/** A message to send, and what to do with its replies. */
export interface Request {
  /** A block, or the result of `tagged` for any other message. */
  text: string;
  /** The block that the message is about. Its handle is added to the message, once that is known. */
  block?: TrackedBlock;
  /** Gets the warnings and progress that come after the previous request's reply and before this one's. */
  interim?(message: Interim): void;
  succeed(reply: Reply): void;
  fail(error: BmldError): void;
}

/**
 * A message's text, with a tag. Any tag makes the daemon give exactly one final reply, as it always does for
 * a block. Replies are matched by their order, since a block may be an array, which cannot have a tag.
 */
export const tagged = (message: object): string => JSON.stringify({ ...message, tag: 1 });

const isReady = ({ block }: Request): boolean => !block || block.handle !== undefined || block.isOver;

/** Sends requests in order, and gives each its replies. It holds them while there is no socket. */
export class Requests {
  #held: Request[] = [];
  #sent: Request[] = [];
  #send?: (text: string) => void;

  add(request: Request): void {
    this.#held.push(request);
    if (!isReady(request)) request.block?.accepted.then(() => this.#flush(), () => this.#flush());
    this.#flush();
  }

  /** Starts sending: `first`, and then what was held. */
  open(send: (text: string) => void, first: Request[]): void {
    this.#send = send;
    this.#held.unshift(...first);
    this.#flush();
  }

  interim(message: Interim): void {
    this.#sent[0]?.interim?.(message);
  }

  answer(reply: Reply): void {
    const request = this.#sent.shift();
    if (reply.type === 'error') request?.fail(refusal(reply.errors));
    else request?.succeed(reply);
  }

  /** Fails all that was sent or held, and holds what comes next. */
  failAll(error: BmldError): void {
    this.#send = undefined;
    for (const request of [...this.#sent.splice(0), ...this.#held.splice(0)]) request.fail(error);
  }

  #flush(): void {
    while (this.#send && this.#held.length > 0 && isReady(this.#held[0])) {
      const request = this.#held.shift()!;
      const { text, block } = request;
      // After a restart of the daemon, the handle of a block that is over could name another block.
      if (block?.isOver) {
        request.fail(refusal([{ path: '/handle', message: 'the block is no longer running or queued' }]));
        continue;
      }
      this.#sent.push(request);
      this.#send(block ? `{"handle":${block.handle},${text.slice(1)}` : text);
    }
  }
}

import { type BmldError, refusal } from './error.js';
import type { Incoming } from './messages.js';

/** A message that answers another, and that only its sender gets. */
export type Reply = Extract<Incoming, { type: 'accepted' | 'cast' | 'pong' | 'error' }>;

/** What may come between a request and its reply. */
export type Aside = Extract<Incoming, { type: 'warning' | 'progress' }>;

/** A message to send, and what to do with its answer. */
export interface Request {
  text: string;
  /** Set if success has no reply. A `ping` then follows, and its reply says that no error is coming. */
  isSilent?: boolean;
  /** Gets what comes after the reply to the request before, and before this one's. */
  overhear?(aside: Aside): void;
  succeed(reply: Reply): void;
  fail(error: BmldError): void;
}

/** The text of a `ping` message. */
export const PING = JSON.stringify({ type: 'ping' });

/** Pairs requests with replies, which come in the same order. Holds requests while there is no socket. */
export class Requests {
  #held: Request[] = [];
  #sent: Request[] = [];
  #send?: (text: string) => void;

  add(request: Request): void {
    if (!this.#send) {
      this.#held.push(request);
      return;
    }
    this.#sent.push(request);
    this.#send(request.text);
    if (request.isSilent) this.#send(PING);
  }

  /** Starts sending: `first`, and then what was held. */
  open(send: (text: string) => void, first: Request[]): void {
    this.#send = send;
    for (const request of [...first, ...this.#held.splice(0)]) this.add(request);
  }

  overhear(aside: Aside): void {
    this.#sent[0]?.overhear?.(aside);
  }

  answer(reply: Reply): void {
    const request = this.#sent[0];
    if (!request) return;
    // A silent request stays for the reply to its `ping`, and by then its promise has settled.
    if (reply.type !== 'error' || !request.isSilent) this.#sent.shift();
    if (reply.type === 'error') request.fail(refusal(reply.errors));
    else request.succeed(reply);
  }

  /** Fails all that was sent or held, and holds what comes next. */
  failAll(error: BmldError): void {
    this.#send = undefined;
    for (const request of [...this.#sent.splice(0), ...this.#held.splice(0)]) request.fail(error);
  }
}

import { Audience } from './audience.js';
import { type Block, TrackedBlock } from './block.js';
import { defer, ignorable } from './deferred.js';
import { Emitter } from './emitter.js';
import { BmldError, refusal } from './error.js';
import { Ledger } from './ledger.js';
import { Link, type LinkOwner, type SocketClass } from './link.js';
import type { Accepted, Cast, Incoming, Performable, Pose, Rig } from './messages.js';
import { Playback } from './playback.js';
import { poseBetween } from './pose.js';
import { PING, type Reply, type Request, Requests } from './requests.js';

/** How to connect. */
export interface Options {
  /** The character's name; by default `default`. */
  character?: string;
  /** An avatar to wear, each time the connection is made. */
  avatar?: string;
  /** Frames a second; by default the daemon's. With 0 no frames come, for a program that only sends. */
  fps?: number;
  /** How the body's frames travel; by default `binary`. */
  format?: 'binary' | 'json';
  /** For a daemon that asks for one. It may also be in the address, as `?token=`. */
  token?: string;
  /** Report every sender's blocks as `block` events. */
  events?: boolean;
  /** For where there is no global one, as in Node before 22. */
  WebSocket?: SocketClass;
}

/** `reconnecting` follows any failure, and lasts until an attempt succeeds. */
export type Status = 'connecting' | 'open' | 'reconnecting' | 'closed';

/** What `Character.on` can listen to. */
export interface CharacterEvents {
  status: Status;
  /** On each connection, and when anyone changes the avatar. */
  rig: Rig;
  /** Each frame as it arrives. To draw, use `pose`. */
  frame: Pose;
  /** With the `events` option: a block of any sender, ourselves included, has been accepted. */
  block: Block;
  /**
   * The daemon refused the `avatar` or `fps` option. The connection goes on without it.
   * Or it is closing the connection for a limit, and another attempt will follow.
   */
  error: BmldError;
}

const DEFAULT_ADDRESS = 'ws://127.0.0.1:8765';
// These get no `accepted`. They are looked for in the text, as loosely as the daemon reads it.
const OTHER_MESSAGE = /"\s*type\s*"\s*:\s*"\s*(stop|subscribe|unsubscribe|ack|list|avatar|ping)\s*"/i;

/** One of a daemon's characters. Make it with `connect`. */
export class Character extends Emitter<CharacterEvents> {
  readonly #requests = new Requests();
  readonly #ledger = new Ledger();
  readonly #playback = new Playback(poseBetween);
  readonly #options: Options;
  readonly #link: Link;
  #audience?: Audience;
  #status: Status = 'connecting';
  #rig?: Rig;
  /** The daemon's HTTP address, to which a rig's `avatar.url` is relative. */
  readonly origin: string;

  constructor(address: string, options: Options) {
    super();
    const url = new URL(address.replace(/^ws/, 'http'));
    this.#options = { ...options, token: options.token ?? url.searchParams.get('token') ?? undefined };
    this.origin = url.origin;
    this.#link = this.openLink({
      opened: () => (options.events ? this.#listenAndBegin() : this.#begin()),
      received: (message) => this.#receive(message),
      lost: () => this.#end('reconnecting'),
      quiet: () => void ignorable(this.#ask(PING, false)),
    });
  }

  get status(): Status {
    return this.#status;
  }

  /** The latest rig, once one has come. */
  get rig(): Rig | undefined {
    return this.#rig;
  }

  /** Sends a block. Without a connection it waits for the next attempt, and fails if that does. */
  perform(message: Performable): Block {
    const block = new TrackedBlock();
    const text = typeof message === 'string' ? message : JSON.stringify(message);
    const otherType = OTHER_MESSAGE.exec(text)?.[1];
    if (otherType) {
      block.fail(refusal([{ path: '/type', message: `"${otherType}" is not a block or a behaviour` }]));
    } else {
      const succeed = (reply: Reply): void => this.#ledger.open(block, reply as Accepted);
      this.#submit({ text, succeed, fail: (error) => block.fail(error) });
    }
    return block;
  }

  /** Removes the blocks with that id, or all of them. An id that names none is `refused`. */
  stop(id?: string | number): Promise<void> {
    return ignorable(this.#ask(JSON.stringify({ type: 'stop', id }), true).then(() => {}));
  }

  /** The daemon's avatars, faces and characters. */
  list(): Promise<Cast> {
    const cast = this.#ask(JSON.stringify({ type: 'list' }), false) as Promise<Cast>;
    return ignorable(cast.then(({ avatars, faces, characters }) => ({ avatars, faces, characters })));
  }

  /** Changes the avatar, which interrupts every block. The choice is made again after a reconnection. */
  wear(avatar: string): Promise<void> {
    const worn = this.#ask(JSON.stringify({ type: 'avatar', name: avatar }), true);
    return ignorable(worn.then(() => void (this.#options.avatar = avatar)));
  }

  /** The pose to draw now, between the frames on either side. `now` is on `performance.now()`'s clock. */
  pose(now: number = performance.now()): Pose | undefined {
    return this.#playback.sample(now / 1000);
  }

  /** Disconnects for good. What is pending rejects as `disconnected`; blocks play on in the daemon. */
  close(): void {
    this.#link.close();
    this.#end('closed');
  }

  /** @internal Every socket to this character is made here. */
  openLink(owner: LinkOwner): Link {
    const { character = 'default', token } = this.#options;
    const query = token ? `?token=${encodeURIComponent(token)}` : '';
    const path = `/characters/${encodeURIComponent(character)}${query}`;
    return new Link(this.origin.replace(/^http/, 'ws') + path, this.#options.WebSocket ?? WebSocket, owner);
  }

  #ask(text: string, isSilent: boolean): Promise<Reply> {
    const { promise, resolve, reject } = defer<Reply>();
    this.#submit({ text, isSilent, succeed: resolve, fail: reject });
    return promise;
  }

  #submit(request: Request): void {
    if (this.#status === 'closed') request.fail(new BmldError('disconnected', 'the connection is closed'));
    else this.#requests.add(request);
  }

  /** Sending waits for the audience, so that it hears of our own first blocks. */
  #listenAndBegin(): void {
    this.#audience = new Audience((owner) => this.openLink(owner), {
      tried: () => this.#status !== 'open' && this.#begin(),
      heard: (block) => this.emit('block', block),
    });
  }

  #begin(): void {
    const { avatar, fps, format = 'binary' } = this.#options;
    const greeting = [
      ...(avatar === undefined ? [] : [{ type: 'avatar', name: avatar }]),
      ...(fps === 0 ? [] : [{ type: 'subscribe', fps, format, ack: true }]),
    ];
    const fail = (error: BmldError): void => void (error.code === 'refused' && this.emit('error', error));
    this.#requests.open(
      (text) => this.#link.send(text),
      greeting.map((message) => ({ text: JSON.stringify(message), isSilent: true, succeed() {}, fail })),
    );
    this.#setStatus('open');
  }

  #end(status: Status): void {
    const error = new BmldError('disconnected', `no connection to bmld at ${this.origin}`);
    this.#audience?.close();
    this.#requests.failAll(error);
    this.#ledger.failAll(error);
    this.#setStatus(status);
  }

  #setStatus(status: Status): void {
    if (status === this.#status) return;
    this.#status = status;
    this.emit('status', status);
  }

  #receive(message: Incoming): void {
    switch (message.type) {
      case 'frame':
        if ('layers' in message) return;
        this.#playback.add(message, performance.now() / 1000);
        return void this.emit('frame', message);
      case 'rig':
        if ('layers' in message) return;
        this.#rig = message;
        this.#playback.clear();
        return void this.emit('rig', message);
      case 'progress':
        return this.#ledger.record(message);
      case 'accepted':
      case 'cast':
      case 'pong':
        return this.#requests.answer(message);
      case 'error':
        if (message.closing) return void this.emit('error', refusal(message.errors));
        return this.#requests.answer(message);
    }
  }
}

/** Connects to the daemon at a `ws:` or `http:` address, and stays connected until `close`. */
export function connect(address: string = DEFAULT_ADDRESS, options: Options = {}): Character {
  return new Character(address, options);
}

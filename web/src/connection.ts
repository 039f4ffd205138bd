import { decodeFrame } from './binary.js';
import type { Incoming, Rig } from './messages.js';

/** The part of a WebSocket that is used. Browsers' and the `ws` package's both have it. */
export interface Socket {
  binaryType?: string;
  send(text: string): void;
  close(): void;
  addEventListener(type: 'open' | 'close' | 'error', listener: () => void): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
}

/** A WebSocket class. */
export type SocketClass = new (url: string) => Socket;

/** What a connection reports. */
export interface ConnectionHandlers {
  opened(): void;
  received(message: Incoming): void;
  /** The connection was lost, or an attempt at one failed. Another attempt will follow. */
  lost(): void;
  /** The daemon has sent nothing for a while. The handler should send a message that gets a reply. */
  quiet?(): void;
}

/** The text of a `ping` message. */
export const PING = JSON.stringify({ type: 'ping' });

const FIRST_RETRY_MILLISECONDS = 250;
const LONGEST_RETRY_MILLISECONDS = 4000;
const HEARTBEAT_MILLISECONDS = 5000;
// Silence is counted in heartbeats and not in seconds, so that a page that was frozen keeps its connection.
const HEARTBEATS_TO_PING = 2;
const HEARTBEATS_TO_GIVE_UP = 4;
// The time between acks. It is on the frames' clock, since a hidden page's timers are slowed.
const ACKNOWLEDGING_SECONDS = 0.25;

/** A character's address and token, which all the connections to it share. */
export class Endpoint {
  /** Those that have not been closed. */
  readonly connections = new Set<Connection>();

  constructor(
    private readonly url: string,
    private readonly socketClass: SocketClass,
    private token?: string,
  ) {}

  /** If the token is a new one, every connection is made again with it. */
  setToken(token?: string): void {
    if (token === this.token) return;
    this.token = token;
    for (const connection of this.connections) connection.reconnect();
  }

  openSocket(): Socket {
    return new this.socketClass(this.url + (this.token ? `?token=${encodeURIComponent(this.token)}` : ''));
  }
}

/** A WebSocket that keeps itself connected until it is closed. It decodes and acknowledges frames. */
export class Connection {
  #socket?: Socket;
  #rig?: Rig;
  #acknowledged = -Infinity;
  #failures = 0;
  #silentHeartbeats = 0;
  #retry?: ReturnType<typeof setTimeout>;
  #heartbeat?: ReturnType<typeof setInterval>;

  constructor(private readonly endpoint: Endpoint, private readonly handlers: ConnectionHandlers) {
    endpoint.connections.add(this);
    this.#attempt();
  }

  /** Call it only between `opened` and `lost`. */
  send(text: string): void {
    this.#socket?.send(text);
  }

  /** No handler is called afterwards. */
  close(): void {
    this.endpoint.connections.delete(this);
    this.#hangUp();
  }

  /** Drops the socket as if it were lost, and soon makes another. */
  reconnect(): void {
    this.#failures = 0;
    this.#lose();
  }

  #hangUp(): void {
    clearTimeout(this.#retry);
    clearInterval(this.#heartbeat);
    const socket = this.#socket;
    this.#socket = undefined;
    socket?.close();
  }

  #attempt(): void {
    const socket = this.endpoint.openSocket();
    const isCurrent = (): boolean => this.#socket === socket;
    socket.binaryType = 'arraybuffer';
    this.#socket = socket;
    this.#silentHeartbeats = 0;
    this.#heartbeat = setInterval(() => this.#checkSilence(), HEARTBEAT_MILLISECONDS);
    socket.addEventListener('open', () => isCurrent() && this.handlers.opened());
    socket.addEventListener('message', ({ data }) => isCurrent() && this.#receive(data));
    socket.addEventListener('close', () => isCurrent() && this.#lose());
    socket.addEventListener('error', () => isCurrent() && this.#lose());
  }

  #receive(data: unknown): void {
    this.#silentHeartbeats = 0;
    const message = this.#read(data);
    if (message.type !== 'error' || !message.closing) this.#failures = 0;
    if (message.type === 'rig') {
      this.#rig = 'joints' in message ? message : undefined;
      this.#acknowledged = -Infinity;
    } else if (message.type === 'frame' && message.t - this.#acknowledged >= ACKNOWLEDGING_SECONDS) {
      this.#acknowledged = message.t;
      this.send(JSON.stringify({ type: 'ack', seq: message.seq }));
    }
    this.handlers.received(message);
  }

  #read(data: unknown): Incoming {
    if (typeof data === 'string' || !this.#rig) return JSON.parse(String(data));
    return { type: 'frame', ...decodeFrame(data as ArrayBuffer, this.#rig) };
  }

  #checkSilence(): void {
    this.#silentHeartbeats++;
    if (this.#silentHeartbeats === HEARTBEATS_TO_PING) this.handlers.quiet?.();
    if (this.#silentHeartbeats === HEARTBEATS_TO_GIVE_UP) this.#lose();
  }

  #lose(): void {
    this.#hangUp();
    const longest = Math.min(FIRST_RETRY_MILLISECONDS * 2 ** this.#failures++, LONGEST_RETRY_MILLISECONDS);
    // The wait is random, so that a restarted daemon's clients do not all connect at once.
    this.#retry = setTimeout(() => this.#attempt(), (longest * (1 + Math.random())) / 2);
    this.handlers.lost();
  }
}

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

/** What a link tells its owner. */
export interface LinkOwner {
  opened(): void;
  received(message: Incoming): void;
  /** The connection was lost, or an attempt at one failed. Another attempt will follow. */
  lost(): void;
  /** Nothing has been heard for a while: send something that gets an answer. */
  quiet?(): void;
}

const FIRST_RETRY_MILLISECONDS = 250;
const LONGEST_RETRY_MILLISECONDS = 4000;
const BEAT_MILLISECONDS = 5000;
// Beats are counted, not time, so that a page that was frozen does not blame the daemon.
const SILENT_BEATS_TO_ASK = 2;
const SILENT_BEATS_TO_GIVE_UP = 4;
// On the frames' own clock, since a hidden page's timers are slowed.
const ACKNOWLEDGING_SECONDS = 0.25;

/** A WebSocket that keeps itself connected until it is closed. It decodes and acknowledges frames. */
export class Link {
  #socket?: Socket;
  #rig?: Rig;
  #acknowledged = -Infinity;
  #failures = 0;
  #silentBeats = 0;
  #retry?: ReturnType<typeof setTimeout>;
  #beat?: ReturnType<typeof setInterval>;

  constructor(
    private readonly url: string,
    private readonly socketClass: SocketClass,
    private readonly owner: LinkOwner,
  ) {
    this.#attempt();
  }

  /** Only between `opened` and `lost`. */
  send(text: string): void {
    this.#socket?.send(text);
  }

  /** The owner hears nothing more. */
  close(): void {
    clearTimeout(this.#retry);
    clearInterval(this.#beat);
    const socket = this.#socket;
    this.#socket = undefined;
    socket?.close();
  }

  #attempt(): void {
    const socket = new this.socketClass(this.url);
    const isCurrent = (): boolean => this.#socket === socket;
    socket.binaryType = 'arraybuffer';
    this.#socket = socket;
    this.#silentBeats = 0;
    this.#beat = setInterval(() => this.#checkSilence(), BEAT_MILLISECONDS);
    socket.addEventListener('open', () => isCurrent() && this.owner.opened());
    socket.addEventListener('message', ({ data }) => isCurrent() && this.#receive(data));
    socket.addEventListener('close', () => isCurrent() && this.#lose());
    socket.addEventListener('error', () => isCurrent() && this.#lose());
  }

  #receive(data: unknown): void {
    this.#silentBeats = 0;
    const message = this.#read(data);
    if (message.type !== 'error' || !message.closing) this.#failures = 0;
    if (message.type === 'rig') {
      this.#rig = 'joints' in message ? message : undefined;
      this.#acknowledged = -Infinity;
    } else if (message.type === 'frame' && message.t - this.#acknowledged >= ACKNOWLEDGING_SECONDS) {
      this.#acknowledged = message.t;
      this.send(JSON.stringify({ type: 'ack', seq: message.seq }));
    }
    this.owner.received(message);
  }

  #read(data: unknown): Incoming {
    if (typeof data === 'string' || !this.#rig) return JSON.parse(String(data));
    return { type: 'frame', ...decodeFrame(data as ArrayBuffer, this.#rig) };
  }

  #checkSilence(): void {
    this.#silentBeats++;
    if (this.#silentBeats === SILENT_BEATS_TO_ASK) this.owner.quiet?.();
    if (this.#silentBeats === SILENT_BEATS_TO_GIVE_UP) this.#lose();
  }

  #lose(): void {
    this.close();
    const longest = Math.min(FIRST_RETRY_MILLISECONDS * 2 ** this.#failures++, LONGEST_RETRY_MILLISECONDS);
    // At random, so that a restarted daemon is not met by all its clients at once.
    this.#retry = setTimeout(() => this.#attempt(), (longest * (1 + Math.random())) / 2);
    this.owner.lost();
  }
}

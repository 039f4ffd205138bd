import { BlockWatcher } from './block-watcher.js';
import { type Block, TrackedBlock, heardIn } from './block.js';
import { defer, ignorable } from './deferred.js';
import { Emitter } from './emitter.js';
import { BmldError, refusal } from './error.js';
import { BlockTable } from './block-table.js';
import { Connection, type ConnectionHandlers, type SocketClass } from './connection.js';
import type { Accepted, Cast, Heard, Incoming, Performable, Pose, Rig, State, Vector } from './messages.js';
import { JitterBuffer } from './jitter-buffer.js';
import { poseBetween } from './pose.js';
import { type Aside, PING, type Reply, type Request, Requests } from './requests.js';
import { type AudioFormat, type Speech, type SpeechOptions, pack, speechBlock } from './speech/speech.js';
import { type SpeechStream, type Tell, TrackedStream } from './speech/stream.js';
import type { Voice } from './voice/voice.js';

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
const OTHER_MESSAGE =
  /"\s*type\s*"\s*:\s*"\s*(stop|subscribe|unsubscribe|ack|list|avatar|ping|chunk|target)\s*"/i;

/** Bare XML would be answered in XML. */
function textOf(message: Performable): string {
  if (typeof message !== 'string') return JSON.stringify(message);
  return /^\s*</.test(message) ? JSON.stringify({ type: 'xml', text: message }) : message;
}

/** One of a daemon's characters. Make it with `connect`. */
export class Character extends Emitter<CharacterEvents> {
  readonly #requests = new Requests();
  readonly #ledger = new BlockTable();
  readonly #frames = new JitterBuffer(poseBetween);
  /** Those that have not ended, by id. */
  readonly #streams = new Map<string, TrackedStream>();
  readonly #options: Options;
  readonly #connection: Connection;
  #audience?: BlockWatcher;
  #status: Status = 'connecting';
  #rig?: Rig;
  /** The daemon's HTTP address, to which a rig's `avatar.url` is relative. */
  readonly origin: string;
  /** @internal The sound that poses keep time with. */
  voice?: Voice;

  constructor(address: string, options: Options) {
    super();
    const url = new URL(address.replace(/^ws/, 'http'));
    this.#options = { ...options, token: options.token ?? url.searchParams.get('token') ?? undefined };
    this.origin = url.origin;
    this.#connection = this.openConnection({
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
    return this.#send(new TrackedBlock(), message);
  }

  /** Speaks English in the daemon's own voice. */
  say(text: string, options: SpeechOptions = {}): Block {
    return this.perform(speechBlock({ say: text }, options));
  }

  /** Speaks your own audio, with any timings. What is too long for one message is streamed. */
  speak(speech: Speech, options: SpeechOptions = {}): Block {
    const { audio, sampleRate, channels } = speech;
    const encoding = speech.encoding ?? (audio instanceof Float32Array ? 'f32le' : undefined);
    const [format, parts] = [{ sampleRate, encoding, channels }, pack(speech)];
    if (parts.length <= 1) return this.perform(speechBlock({ ...format, ...parts[0] }, options));
    const stream = this.#openStream(audio ? format : { silent: true }, options);
    void stream.send(parts, true);
    return stream;
  }

  /** Begins an utterance whose audio and timings are still to come. */
  stream(format: AudioFormat = {}, options: SpeechOptions = {}): SpeechStream {
    return this.#openStream(format, options);
  }

  /**
   * Removes the blocks with that id, or all of them, and resolves with how far any speech among them had
   * come. An id that names none is `refused`.
   */
  stop(id?: string | number): Promise<Heard> {
    let furthest: Heard = { spoken: 0, heard: '' };
    const overhear = (aside: Aside): void => {
      const heard = aside.type === 'progress' && heardIn(aside);
      if (heard && heard.spoken >= furthest.spoken && (heard.word || !furthest.word)) furthest = heard;
    };
    // Or the ends that the message before has caused would be taken for this one's.
    void this.#ask(PING, false);
    return ignorable(this.#ask(JSON.stringify({ type: 'stop', id }), true, overhear).then(() => furthest));
  }

  /** Places or moves a named point to look or point at, in metres in the rig's space. Null removes it. */
  target(name: string, position: Vector | null): Promise<void> {
    const message = { type: 'target', name, ...(position === null ? { remove: true } : { position }) };
    return ignorable(this.#ask(JSON.stringify(message), true).then(() => {}));
  }

  /** Changes how the character bears itself between messages, and with `life`, from 0 to 1, how much. */
  state(state: State, life?: number): Block {
    return this.perform({ type: 'state', state, life });
  }

  /** The daemon's avatars, faces, gestures and characters. */
  list(): Promise<Cast> {
    const cast = this.#ask(JSON.stringify({ type: 'list' }), false) as Promise<Cast>;
    return ignorable(
      cast.then(({ avatars, faces, gestures, characters }) => ({ avatars, faces, gestures, characters })),
    );
  }

  /** Changes the avatar, which interrupts every block. The choice is made again after a reconnection. */
  wear(avatar: string): Promise<void> {
    const worn = this.#ask(JSON.stringify({ type: 'avatar', name: avatar }), true);
    return ignorable(worn.then(() => void (this.#options.avatar = avatar)));
  }

  /** The pose to draw now, between the frames on either side. `now` is on `performance.now()`'s clock. */
  pose(now: number = performance.now()): Pose | undefined {
    return this.#frames.sample(now / 1000, this.voice?.timeHeard(now));
  }

  /** Disconnects for good. What is pending rejects as `disconnected`; blocks play on in the daemon. */
  close(): void {
    this.#connection.close();
    this.#end('closed');
  }

  /** @internal Every socket to this character is made here. */
  openConnection(handlers: ConnectionHandlers): Connection {
    const { character = 'default', token } = this.#options;
    const query = token ? `?token=${encodeURIComponent(token)}` : '';
    const path = `/characters/${encodeURIComponent(character)}${query}`;
    const url = this.origin.replace(/^http/, 'ws') + path;
    return new Connection(url, this.#options.WebSocket ?? WebSocket, handlers);
  }

  #send<Tracked extends TrackedBlock>(block: Tracked, message: Performable): Tracked {
    const text = textOf(message);
    const otherType = OTHER_MESSAGE.exec(text)?.[1];
    if (otherType) {
      block.fail(refusal([{ path: '/type', message: `"${otherType}" is not a block or a behaviour` }]));
    } else {
      const succeed = (reply: Reply): void => this.#ledger.open(block, reply as Accepted);
      this.#submit({ text, succeed, fail: (error) => block.fail(error) });
    }
    return block;
  }

  /** Chunks name their block, and are sent before the daemon could say what id it had made up. */
  #openStream(format: AudioFormat, options: SpeechOptions): TrackedStream {
    const id = `${options.id ?? `stream-${Math.random().toString(36).slice(2, 10)}`}`;
    const tell: Tell = (message, warn) =>
      this.#ask(JSON.stringify(message), true, (aside) => aside.type === 'warning' && warn(aside.warnings));
    const stream = new TrackedStream(id, tell);
    // Or what is still being written to a stopped namesake would be spoken in this one.
    this.#streams.get(id)?.abandon();
    this.#streams.set(id, stream);
    void ignorable(stream.ended.finally(() => this.#streams.get(id) === stream && this.#streams.delete(id)));
    return this.#send(stream, speechBlock({ ...format, stream: true }, { ...options, id }));
  }

  #ask(text: string, isSilent: boolean, overhear?: Request['overhear']): Promise<Reply> {
    const { promise, resolve, reject } = defer<Reply>();
    this.#submit({ text, isSilent, overhear, succeed: resolve, fail: reject });
    return promise;
  }

  #submit(request: Request): void {
    if (this.#status === 'closed') request.fail(new BmldError('disconnected', 'the connection is closed'));
    else this.#requests.add(request);
  }

  /** Sending waits for the audience, so that it hears of our own first blocks. */
  #listenAndBegin(): void {
    this.#audience = new BlockWatcher((handlers) => this.openConnection(handlers), {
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
      (text) => this.#connection.send(text),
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
        this.#frames.add(message, performance.now() / 1000);
        return void this.emit('frame', message);
      case 'rig':
        if ('layers' in message) return;
        this.#rig = message;
        this.#frames.clear();
        return void this.emit('rig', message);
      case 'progress':
        this.#requests.overhear(message);
        return this.#ledger.record(message);
      case 'scheduled':
        return this.#ledger.schedule(message.id, message);
      case 'warning':
        if (message.late) return this.#ledger.find(message.id)?.warn(message.warnings);
        return this.#requests.overhear(message);
      case 'accepted':
      case 'cast':
      case 'pong':
        return this.#requests.answer(message);
      case 'error':
        if (message.closing) return void this.emit('error', refusal(message.errors));
        if (message.late) return this.#ledger.find(message.id)?.doom(refusal(message.errors, 'failed'));
        return this.#requests.answer(message);
    }
  }
}

/** Connects to the daemon at a `ws:` or `http:` address, and stays connected until `close`. */
export function connect(address: string = DEFAULT_ADDRESS, options: Options = {}): Character {
  return new Character(address, options);
}

import { BlockWatcher } from './block-watcher.js';
import { type Block, TrackedBlock, heardIn } from './block.js';
import { defer, ignorable } from './deferred.js';
import { Emitter } from './emitter.js';
import { BmldError, refusal } from './error.js';
import { BlockTable } from './block-table.js';
import { Connection, type ConnectionHandlers, Endpoint, type SocketClass } from './connection.js';
import type {
  Accepted, Cast, CharacterStatus, Heard, Incoming, Issue, Performable, Pose, Rig, Settings, State,
  StateOptions, Vector, VoiceSettings,
} from './messages.js';
import { JitterBuffer } from './jitter-buffer.js';
import { poseBetween } from './pose.js';
import { type Interim, type Reply, type Request, Requests, tagged } from './requests.js';
import { toBase64 } from './speech/bytes.js';
import {
  type AudioFormat, type Sound, type Speech, type SpeechOptions, formatOf, pack, speechBlock,
} from './speech/speech.js';
import { type SpeechStream, TrackedStream } from './speech/stream.js';
import type { Voice } from './voice/voice.js';

/** How to connect. */
export interface Options {
  /** The character's name; by default `default`. */
  character?: string;
  /** An avatar to wear, each time the connection is made. */
  avatar?: string;
  /** An avatar to wear unless one has been chosen for the character, by any client and in any other way. */
  defaultAvatar?: string;
  /** With false, neither `avatar` nor that of `wear` is worn again after a reconnection. */
  restoreAvatar?: boolean;
  /** Frames a second; by default the daemon's. With 0 no frames come, for a program that only sends. */
  fps?: number;
  /** How the body's frames travel; by default `binary`. */
  format?: 'binary' | 'json';
  /** For a daemon that asks for one. It may also be in the address, as `?token=`. */
  token?: string;
  /** Report every sender's blocks as `block` events. */
  events?: boolean;
  /** As `events`, but from the blocks that are running or queued already, and each with its `outline`. */
  outlines?: boolean;
  /** Keep `settings` current, whoever changes them. */
  settings?: boolean;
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
  /** With the `settings` option: on each connection, and at each change. */
  settings: Settings;
  /** We are sending a block. */
  sent: Block;
  /** The daemon has taken our own choice of this avatar. */
  wear: string;
  /** The daemon has refused a message of ours, whether or not anything awaits its promise. */
  refused: BmldError;
  /**
   * The daemon refused the `avatar` or `fps` option. The connection goes on without it.
   * Or it is closing the connection for a limit, and another attempt will follow.
   */
  error: BmldError;
}

/** One block, given itself or by its handle; or the blocks with an id. */
export type Which = Block | { handle: number } | string | number;

const PING = { type: 'ping' };
const DEFAULT_ADDRESS = 'ws://127.0.0.1:8765';
// The messages that `perform` refuses, since they get no `accepted`. The pattern is as loose as the daemon.
const OTHER_TYPES =
  'stop|pause|resume|subscribe|unsubscribe|ack|list|avatar|ping|query|check|chunk|target|hear|voice';
const OTHER_MESSAGE = new RegExp(String.raw`"\s*type\s*"\s*:\s*"\s*(${OTHER_TYPES})\s*"`, 'i');

const isAsyncIterable = (text: unknown): text is AsyncIterable<string> =>
  Symbol.asyncIterator in Object(text);

const withoutReply = (request: Promise<Reply>): Promise<void> => ignorable(request.then(() => {}));

/** Bare XML would be answered in XML. */
function textOf(message: Performable): string {
  if (typeof message !== 'string') return JSON.stringify(message);
  return /^\s*</.test(message) ? JSON.stringify({ type: 'xml', text: message }) : message;
}

/** One of a daemon's characters. Make it with `connect`. */
export class Character extends Emitter<CharacterEvents> {
  readonly #requests = new Requests();
  readonly #blocks = new BlockTable();
  readonly #frames = new JitterBuffer(poseBetween);
  readonly #options: Options;
  readonly #endpoint: Endpoint;
  readonly #connection: Connection;
  #watcher?: BlockWatcher;
  #status: Status = 'connecting';
  #rig?: Rig;
  #settings?: Settings;
  /** Whether our last block, apart from states, was an utterance. */
  #spokeLast = false;
  /** The daemon's HTTP address, to which a rig's `avatar.url` is relative. */
  readonly origin: string;
  /** @internal The sound that poses keep time with. */
  voice?: Voice;

  constructor(address: string, options: Options) {
    super();
    const url = new URL(address.replace(/^ws/, 'http'));
    const path = `/characters/${encodeURIComponent(options.character ?? 'default')}`;
    const socketUrl = url.origin.replace(/^http/, 'ws') + path;
    const token = options.token ?? url.searchParams.get('token') ?? undefined;
    this.#options = { ...options };
    this.origin = url.origin;
    this.#endpoint = new Endpoint(socketUrl, options.WebSocket ?? WebSocket, token);
    this.#connection = this.openConnection({
      opened: () => this.#watchAndBegin(),
      received: (message) => this.#receive(message),
      lost: () => this.#end('reconnecting'),
      quiet: () => void this.#ask(PING),
    });
  }

  get status(): Status {
    return this.#status;
  }

  /** The latest rig, once one has come. */
  get rig(): Rig | undefined {
    return this.#rig;
  }

  /** With the `settings` option, the latest that have come. */
  get settings(): Settings | undefined {
    return this.#settings;
  }

  /** Sends a block. Without a connection it waits for the next attempt, and fails if that does. */
  perform(message: Performable): Block {
    this.#spokeLast = false;
    return this.#send(new TrackedBlock(), message);
  }

  /**
   * Speaks a text in one of the daemon's voices: whole, or piece by piece as a language model writes it.
   * If the source of the pieces throws, what has come is spoken, and `ended` has the `error`.
   */
  say(text: string | AsyncIterable<string>, options: SpeechOptions = {}): Block {
    if (!isAsyncIterable(text)) return this.#utter(new TrackedBlock(), { say: text }, options);
    const stream = this.#openStream({}, options);
    void stream.pipe(text);
    return stream;
  }

  /** Speaks your own audio, with any timings or transcript. What is too long for one message is streamed. */
  speak(speech: Speech, options: SpeechOptions = {}): Block {
    const [format, parts] = [formatOf(speech), pack(speech)];
    if (parts.length <= 1) return this.#utter(new TrackedBlock(), { ...format, ...parts[0] }, options);
    const stream = this.#openStream(speech.audio ? format : { silent: true }, options);
    void stream.send(parts, true);
    return stream;
  }

  /** Begins an utterance whose text, or whose audio and timings, are still to come. */
  stream(format: AudioFormat = {}, options: SpeechOptions = {}): SpeechStream {
    return this.#openStream(format, options);
  }

  /** Lets the character hear the next piece of the other person's voice. The promise need not be awaited. */
  hear(sound: Sound): Promise<void> {
    const { audio, last } = sound;
    const message = { type: 'hear', ...formatOf(sound), audio: audio && toBase64(audio), last };
    return withoutReply(this.#ask(message));
  }

  /**
   * Removes one block of this character, or the blocks with an id, or all of them. Resolves with how far the
   * latest speech among them had come. It is `refused` if it names no block that is running or queued.
   */
  stop(which?: Which): Promise<Heard> {
    // A sentence that is over is removed too, while its gestures retract. The ends come oldest first.
    let latest: Heard = { spoken: 0, heard: '' };
    const interim = (message: Interim): void => {
      const heard = message.type === 'progress' && heardIn(message);
      if (heard && (heard.spoken > 0 || heard.word)) latest = heard;
    };
    // The ends that an earlier REPLACE causes follow its `accepted`. The ping keeps them apart from ours.
    void this.#ask(PING);
    return ignorable(this.#askAbout('stop', which, interim).then(() => latest));
  }

  /** Holds a speech where it is, until `resume` or `stop`. It is `refused` if there is nothing to pause. */
  pause(which?: Which): Promise<void> {
    return withoutReply(this.#askAbout('pause', which));
  }

  /** Goes on from a `pause`. It is `refused` if there is nothing to resume. */
  resume(which?: Which): Promise<void> {
    return withoutReply(this.#askAbout('resume', which));
  }

  /**
   * Sets the character's voice for later utterances. What is left out goes back to the daemon's default.
   * Resolves with any warnings.
   */
  setVoice({ voice, lang, rate }: VoiceSettings = {}): Promise<Issue[]> {
    return ignorable(this.request({ type: 'voice', voice, lang, rate }).then(({ warnings }) => warnings));
  }

  /** Places or moves a named point to look or point at, in metres in the rig's space. Null removes it. */
  target(name: string, position: Vector | null): Promise<void> {
    const message = { type: 'target', name, ...(position === null ? { remove: true } : { position }) };
    return withoutReply(this.#ask(message));
  }

  /** Sets how the character moves between messages. A number in place of the options is their `life`. */
  state(state: State, options?: StateOptions | number): Block {
    const amounts = typeof options === 'object' ? options : { life: options };
    return this.#send(new TrackedBlock(), { type: 'state', state, ...amounts });
  }

  /** The daemon's avatars, faces, gestures, voices and characters. */
  list(): Promise<Cast> {
    const cast = this.#ask({ type: 'list' }) as Promise<Cast>;
    return ignorable(
      cast.then(({ avatars, faces, gestures, voices, characters }) =>
        ({ avatars, faces, gestures, voices, characters })),
    );
  }

  /** The character's present state: its shifts, state, dominant hand, targets and blocks. */
  query(): Promise<CharacterStatus> {
    const status = this.#ask({ type: 'query' }) as Promise<CharacterStatus>;
    return ignorable(
      status.then(({ t, avatar, state, life, expressivity, dominant, shifts, targets, blocks, blockCount }) =>
        ({ t, avatar, state, life, expressivity, dominant, shifts, targets, blocks, blockCount })),
    );
  }

  /** Changes the avatar, which interrupts every block. See also the option `restoreAvatar`. */
  wear(avatar: string): Promise<void> {
    return withoutReply(this.#ask({ type: 'avatar', name: avatar }));
  }

  /** The pose to draw now, between the frames on either side. `now` is on `performance.now()`'s clock. */
  pose(now: number = performance.now()): Pose | undefined {
    return this.#frames.sample(now / 1000, this.voice?.timeHeard(now));
  }

  /** If the token is a new one, connects again with it, as after a lost connection. */
  setToken(token?: string): void {
    this.#endpoint.setToken(token);
  }

  /** Disconnects for good. What is pending rejects as `disconnected`; blocks play on in the daemon. */
  close(): void {
    this.#connection.close();
    this.#end('closed');
  }

  /** @internal Sends any message but a block as it is. Resolves with its final reply and its warnings. */
  async request(message: object): Promise<{ reply: Reply; warnings: Issue[] }> {
    const warnings: Issue[] = [];
    const interim = (sent: Interim): unknown => sent.type === 'warning' && warnings.push(...sent.warnings);
    return { reply: await this.#ask(message, { interim }), warnings };
  }

  /** @internal Every socket to this character is made here. */
  openConnection(handlers: ConnectionHandlers): Connection {
    return new Connection(this.#endpoint, handlers);
  }

  #send<Tracked extends TrackedBlock>(block: Tracked, message: Performable): Tracked {
    const text = textOf(message);
    const otherType = OTHER_MESSAGE.exec(text)?.[1];
    if (otherType) {
      block.fail(refusal([{ path: '/type', message: `"${otherType}" is not a block or a behaviour` }]));
    } else {
      const succeed = (reply: Reply): void => this.#blocks.add(block, reply as Accepted);
      this.#submit({ text, succeed, fail: (error) => block.fail(error) });
      this.emit('sent', block);
    }
    return block;
  }

  /** One sentence goes straight on from another, but what was performed before it is left to finish. */
  #utter<Tracked extends TrackedBlock>(block: Tracked, keys: object, options: SpeechOptions): Tracked {
    const composition = options.composition ?? (this.#spokeLast ? 'CONTINUE' : 'APPEND');
    this.#spokeLast = true;
    return this.#send(block, speechBlock(keys, { ...options, composition }));
  }

  #openStream(format: AudioFormat, options: SpeechOptions): TrackedStream {
    const stream = new TrackedStream((request) => this.#submit(request));
    return this.#utter(stream, { ...format, stream: true }, options);
  }

  #ask(message: object, more: Pick<Request, 'block' | 'interim'> = {}): Promise<Reply> {
    const { promise, resolve, reject } = defer<Reply>();
    const succeed = (reply: Reply): void => {
      if ('joints' in reply) this.#noteWorn(reply.avatar.name);
      resolve(reply);
    };
    this.#submit({ text: tagged(message), ...more, succeed, fail: reject });
    return promise;
  }

  #askAbout(type: string, which?: Which, interim?: Request['interim']): Promise<Reply> {
    const block = which instanceof TrackedBlock ? which : undefined;
    // No block has handle 0, and a message without a handle would be for them all.
    const keys = which && typeof which === 'object' ? { handle: which.handle ?? 0 } : { id: which };
    return this.#ask({ type, ...(!block && keys) }, { block, interim });
  }

  #submit(request: Request): void {
    if (this.#status === 'closed') request.fail(new BmldError('disconnected', 'the connection is closed'));
    else this.#requests.add(request);
  }

  /** Sending waits until the watcher has subscribed, so that it reports our own first blocks too. */
  #watchAndBegin(): void {
    const { outlines, settings } = this.#options;
    const events = this.#options.events || outlines;
    if (!events && !settings) return this.#begin();
    const topics = { events, outlines, settings };
    this.#watcher = new BlockWatcher((handlers) => this.openConnection(handlers), topics, {
      tried: () => this.#status !== 'open' && this.#begin(),
      accepted: (block) => this.emit('block', block),
      changed: (latest) => this.emit('settings', (this.#settings = latest)),
    });
  }

  #begin(): void {
    const { avatar, defaultAvatar, fps, format = 'binary' } = this.#options;
    const greeting = [
      ...(avatar === undefined ? [] : [{ type: 'avatar', name: avatar }]),
      ...(defaultAvatar === undefined ? [] : [{ type: 'avatar', name: defaultAvatar, unlessChosen: true }]),
      ...(fps === 0 ? [] : [{ type: 'subscribe', fps, format, ack: true }]),
    ];
    const fail = (error: BmldError): void => void (error.code === 'refused' && this.emit('error', error));
    const note = ({ name }: { type: string; name?: string }): void => {
      if (name !== undefined && name === avatar) this.#noteWorn(name);
    };
    if (this.#options.restoreAvatar === false) this.#options.avatar = undefined;
    this.#requests.open(
      (text) => this.#connection.send(text),
      greeting.map((message) => ({ text: tagged(message), succeed: () => note(message), fail })),
    );
    this.#setStatus('open');
  }

  #noteWorn(avatar: string): void {
    if (this.#options.restoreAvatar !== false) this.#options.avatar = avatar;
    this.emit('wear', avatar);
  }

  #end(status: Status): void {
    const error = new BmldError('disconnected', `no connection to bmld at ${this.origin}`);
    this.#watcher?.close();
    this.#frames.end(performance.now() / 1000);
    this.#requests.failAll(error);
    this.#blocks.failAll(error);
    this.#setStatus(status);
  }

  #setStatus(status: Status): void {
    if (status === this.#status) return;
    this.#status = status;
    this.emit('status', status);
  }

  #receive(message: Incoming): void {
    this.#blocks.receive(message);
    switch (message.type) {
      case 'frame':
        if ('layers' in message) return;
        this.#frames.add(message, performance.now() / 1000);
        return void this.emit('frame', message);
      case 'rig':
        return 'layers' in message ? undefined : this.#receiveRig(message);
      case 'progress':
        return this.#requests.interim(message);
      case 'warning':
        return message.late ? undefined : this.#requests.interim(message);
      case 'error':
        if (message.closing) return void this.emit('error', refusal(message.errors));
        if (message.late) return;
        this.#requests.answer(message);
        return void this.emit('refused', refusal(message.errors));
      case 'accepted':
      case 'cast':
      case 'checked':
      case 'done':
      case 'pong':
      case 'status':
        return this.#requests.answer(message);
    }
  }

  /** A rig without a tag is no reply: another client has changed the avatar. */
  #receiveRig({ tag, ...rig }: Rig & { type: 'rig'; tag?: number }): void {
    this.#rig = rig;
    this.#frames.reset(rig.rest);
    this.emit('rig', rig);
    if (tag !== undefined) this.#requests.answer(rig);
  }
}

/** Connects to the daemon at a `ws:` or `http:` address, and stays connected until `close`. */
export function connect(address: string = DEFAULT_ADDRESS, options: Options = {}): Character {
  return new Character(address, options);
}

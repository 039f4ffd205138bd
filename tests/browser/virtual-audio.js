// Runs in the page. It plays rendered messages through the library on a virtual clock, and the browser
// renders the audio graph offline, so the result does not depend on the machine's load. Times are seconds
// from the start of the replay, and sound is timed as it would leave the speakers.
import { connect, playVoice, showFace } from '/bmld.js';

const RATE = 48000;
const STEP_SECONDS = 0.004;
const NETWORK_SECONDS = 0.01;
const OUTPUT_LATENCY_SECONDS = 0.05;
const LOUD = 0.02;
const SILENCE_SAMPLES = 64;

let now = 0;

/** An audio context that seems to be running, and is rendered afterwards. */
function createContext(seconds) {
  const { start } = AudioBufferSourceNode.prototype;
  // As on a real device, a source that is started too late plays late.
  AudioBufferSourceNode.prototype.start = function (when) {
    start.call(this, Math.max(when, now));
  };
  const timestamp = () => ({ contextTime: now - OUTPUT_LATENCY_SECONDS, performanceTime: performance.now() });
  return Object.defineProperties(new OfflineAudioContext(1, Math.ceil(seconds * RATE), RATE), {
    state: { value: 'running' },
    currentTime: { get: () => now },
    getOutputTimestamp: { value: timestamp },
  });
}

/** A WebSocket class that answers `subscribe` with one of `streams`, and a function to deliver messages. */
function createSockets(streams) {
  const sockets = [];
  class Socket extends EventTarget {
    queue = [];
    constructor() {
      super();
      sockets.push(this);
      queueMicrotask(() => this.dispatchEvent(new Event('open')));
    }
    send(text) {
      const { type, face, audio } = JSON.parse(text);
      if (type === 'subscribe') this.queue = [...streams[(face && 'face') || (audio ? 'voice' : 'body')]];
    }
    close() {}
  }
  const isDue = ({ t = -Infinity }) => t + NETWORK_SECONDS <= now;
  const deliver = () => {
    for (const socket of sockets) {
      while (socket.queue.length > 0 && isDue(socket.queue[0])) {
        socket.dispatchEvent(new MessageEvent('message', { data: JSON.stringify(socket.queue.shift()) }));
      }
    }
  };
  return { Socket, deliver };
}

/** The times at which sound begins and ends, in turn. */
function edgesOf(samples) {
  const edges = [];
  let quiet = Infinity;
  samples.forEach((sample, index) => {
    const isLoud = Math.abs(sample) > LOUD;
    if (isLoud && quiet > SILENCE_SAMPLES) edges.push(index);
    quiet = isLoud ? 0 : quiet + 1;
    if (quiet === SILENCE_SAMPLES + 1) edges.push(index - SILENCE_SAMPLES);
  });
  return edges.map((index) => index / RATE + OUTPUT_LATENCY_SECONDS);
}

/**
 * Returns the sound's edges, and for each picture the pose's time, its jaw and the 2D face's visible mouth.
 * The page does nothing between pictures.
 */
export async function replay(streams, seconds, pictureSeconds = STEP_SECONDS) {
  let drawFace;
  // So that the library asks this context for its latency in any browser.
  Object.defineProperty(navigator, 'userAgent', { value: '' });
  performance.now = () => 1000 * (1 + now);
  window.requestAnimationFrame = (callback) => void (drawFace = callback);
  const { Socket, deliver } = createSockets(streams);
  const context = createContext(seconds);
  const character = connect(location.origin, { WebSocket: Socket });
  playVoice(character, { destination: context.destination });
  const box = document.body.appendChild(document.createElement('div'));
  const face = showFace(character, box, 'pig');
  await new Promise((resolve, reject) => {
    face.on('ready', resolve);
    face.on('error', reject);
    queueMicrotask(deliver);
  });

  const pictures = [];
  for (; now < seconds; now += pictureSeconds) {
    deliver();
    drawFace(performance.now());
    const pose = character.pose();
    const mouths = box.querySelector('[role=img] div')?.shadowRoot.querySelectorAll('[id^=mouth-]') ?? [];
    const mouth = [...mouths].find((frame) => getComputedStyle(frame.parentNode).display !== 'none')?.id;
    if (pose) pictures.push({ at: now, t: pose.t, jaw: pose.weights.jawOpen ?? 0, mouth });
  }
  const edges = edgesOf((await context.startRendering()).getChannelData(0));
  character.close();
  return { edges, pictures };
}

// Runs in the page. It listens to the audio graph on the audio thread, and watches the poses that would be
// drawn. All times are seconds on performance.now()'s clock, and sound is timed as it leaves the speakers.
import { connect, playVoice } from '/bmld.js';

const PROCESSOR = `registerProcessor('edge-detector', class extends AudioWorkletProcessor {
  quiet = Infinity;
  process([[samples = new Float32Array(128)]]) {
    samples.forEach((sample, index) => {
      const time = (currentFrame + index) / sampleRate;
      const isLoud = Math.abs(sample) > 0.02;
      if (isLoud && this.quiet > 64) this.port.postMessage({ isLoud, time });
      this.quiet = isLoud ? 0 : this.quiet + 1;
      if (this.quiet === 65) this.port.postMessage({ isLoud, time });
    });
    return true;
  }
});`;
const RATE = 22050;
const WATCH_MILLISECONDS = 8;

const character = connect(location.origin);
/** Each time at which sound began or ended. */
const edges = [];
/** The pose's time, every few milliseconds. */
const pictures = [];

/** Plays the voice through the edge detector to the speakers. The page must have been clicked. */
export async function listen() {
  const context = new AudioContext();
  const source = new Blob([PROCESSOR], { type: 'text/javascript' });
  await context.audioWorklet.addModule(URL.createObjectURL(source));
  const detector = new AudioWorkletNode(context, 'edge-detector');
  detector.connect(context.destination);
  // The library uses getOutputTimestamp, so this uses the reported latencies, to be independent of it.
  // Firefox on Linux can freeze when it is asked; see output-clock.ts.
  const outputLatency = () => (navigator.userAgent.includes('Firefox') ? 0 : context.outputLatency);
  detector.port.onmessage = ({ data: { isLoud, time } }) => {
    const ahead = time - context.currentTime + outputLatency() + context.baseLatency / 2;
    edges.push({ isLoud, time, at: performance.now() / 1000 + ahead });
  };
  const voice = playVoice(character, { destination: detector });
  setInterval(() => {
    const now = performance.now();
    const pose = character.pose(now);
    if (pose) pictures.push({ at: now / 1000, t: pose.t });
  }, WATCH_MILLISECONDS);
  await until(() => voice.timeHeard(performance.now()) !== undefined);
  await until(() => pictures.length > 0);
}

async function until(isMet) {
  while (!isMet()) await new Promise((wake) => setTimeout(wake, WATCH_MILLISECONDS));
}

/** Speaks `count` tones, each on an open jaw and followed by as long a silence on a shut one. */
function beep(count, seconds) {
  const isOn = (index) => Math.floor(index / RATE / seconds) % 2 === 1;
  const audio = new Int16Array((2 * count + 1) * seconds * RATE)
    .map((_, index) => (isOn(index) ? 16000 * Math.cos(index / 6) : 0));
  const visemes = Array.from({ length: 2 * count + 1 }, (_, index) =>
    ({ value: index % 2 ? 'aa' : 'PP', start: index * seconds }));
  return character.speak({ audio, sampleRate: RATE, visemes });
}

/** The pose's time at `at`, extrapolated from the last sample before it. */
function pictureAt(at) {
  const picture = pictures.findLast((each) => each.at <= at);
  return { ...picture, t: picture.t + at - picture.at };
}

/** Plays `beep`, and returns when it began on the character's clock, and the edges that were heard. */
export async function measureBeeps(count, seconds) {
  const from = performance.now() / 1000;
  const block = beep(count, seconds);
  const { t: end } = await block.ended;
  await until(() => pictures.at(-1).t > end);
  const heard = edges.filter(({ at }) => at > from).map((edge) => ({ ...pictureAt(edge.at), ...edge }));
  return { start: await block.reached('line:start'), heard };
}

/** Plays `beep` while each picture takes that long. Returns how long each tone, or part of one, lasted. */
export async function measureBlocked(count, seconds, pictureSeconds) {
  let isBlocking = true;
  requestAnimationFrame(function draw(now) {
    while (performance.now() < now + 1000 * pictureSeconds);
    if (isBlocking) requestAnimationFrame(draw);
  });
  const from = performance.now() / 1000;
  await until(() => performance.now() / 1000 > from + 1 + 2 * pictureSeconds);
  const first = edges.length;
  const { t: end } = await beep(count, seconds).ended;
  isBlocking = false;
  await until(() => pictures.at(-1).t > end);
  const heard = edges.slice(first);
  return heard.flatMap(({ isLoud, time }, index) => (isLoud ? heard[index + 1].time - time : []));
}

/** Stops a tone once it is heard, and returns the seconds until the speakers were last loud. */
export async function measureStop() {
  const audio = new Int16Array(60 * RATE).map((_, index) => 16000 * Math.cos(index / 6));
  const from = performance.now() / 1000;
  const block = character.speak({ audio, sampleRate: RATE });
  const isHeard = ({ at, isLoud }) => isLoud && at > from && at < performance.now() / 1000 - 0.1;
  await until(() => edges.some(isHeard));
  const asked = performance.now() / 1000;
  await character.stop();
  if (!(await block.ended).interrupted) throw new Error('the tone ended before the stop');
  await until(() => pictures.at(-1).at > asked + 0.4 && !edges.at(-1).isLoud);
  return edges.at(-1).at - asked;
}

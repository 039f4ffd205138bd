// Runs in the page. It listens to the audio graph on the audio thread, and watches the poses that would be
// drawn. All times are seconds on performance.now()'s clock, and sound is timed as it leaves the speakers.
import { connect, playVoice, showFace } from '/bmld.js';

const PROCESSOR = `registerProcessor('ear', class extends AudioWorkletProcessor {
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

export const character = connect(location.origin);
/** Each time that sound began or ceased. */
export const edges = [];
/** What would have been drawn: the instant, the jaw, and the id of the 2D face's mouth. */
export const pictures = [];

/** Plays the voice into the ear, and from there to the speakers. It needs a gesture first. */
export async function listen(faceName) {
  const context = new AudioContext();
  const source = new Blob([PROCESSOR], { type: 'text/javascript' });
  await context.audioWorklet.addModule(URL.createObjectURL(source));
  const ear = new AudioWorkletNode(context, 'ear');
  ear.connect(context.destination);
  // By another route than the library's, which asks getOutputTimestamp.
  ear.port.onmessage = ({ data: { isLoud, time } }) => {
    const ahead = time - context.currentTime + context.outputLatency + context.baseLatency / 2;
    edges.push({ isLoud, at: performance.now() / 1000 + ahead });
  };
  const voice = playVoice(character, { destination: ear });
  const box = document.createElement('div');
  if (faceName) showFace(character, document.body.appendChild(box), faceName);
  const mouths = () => box.querySelector('[role=img] div')?.shadowRoot.querySelectorAll('[id^=mouth-]') ?? [];
  setInterval(() => {
    const now = performance.now();
    const pose = character.pose(now);
    const mouth = [...mouths()].find((frame) => getComputedStyle(frame.parentNode).display !== 'none')?.id;
    if (pose) pictures.push({ at: now / 1000, t: pose.t, jaw: pose.weights.jawOpen ?? 0, mouth });
  }, WATCH_MILLISECONDS);
  await until(() => voice.timeHeard(performance.now()) !== undefined);
  await until(() => pictures.length > 0 && (!faceName || pictures.at(-1).mouth));
}

export async function until(isMet) {
  while (!isMet()) await new Promise((wake) => setTimeout(wake, WATCH_MILLISECONDS));
}

/** Speaks `count` tones, each on an open jaw and followed by as long a silence on a shut one. */
export function beep(count, seconds) {
  const isOn = (index) => Math.floor(index / RATE / seconds) % 2 === 1;
  const audio = new Int16Array((2 * count + 1) * seconds * RATE)
    .map((_, index) => (isOn(index) ? 16000 * Math.cos(index / 6) : 0));
  const visemes = Array.from({ length: 2 * count + 1 }, (_, index) =>
    ({ value: index % 2 ? 'aa' : 'PP', start: index * seconds }));
  return character.speak({ audio, sampleRate: RATE, visemes });
}

/** The picture at a time, with its instant carried on to that very time. */
export function pictureAt(at) {
  const picture = pictures.findLast((each) => each.at <= at);
  return { ...picture, t: picture.t + at - picture.at };
}

/** Plays `beep`, and returns when it began on the character's clock, and what was heard and drawn. */
export async function takeBeeps(count, seconds) {
  const from = performance.now() / 1000;
  const block = beep(count, seconds);
  const { t: end } = await block.ended;
  await until(() => pictures.at(-1).t > end);
  const heard = edges.filter(({ at }) => at > from).map((edge) => ({ ...pictureAt(edge.at), ...edge }));
  return { start: await block.reached('line:start'), heard, drawn: pictures.filter(({ at }) => at > from) };
}

/** Stops a long tone, and returns the seconds until the speakers were silent. */
export async function takeStop() {
  const audio = new Int16Array(10 * RATE).map((_, index) => 16000 * Math.cos(index / 6));
  character.speak({ audio, sampleRate: RATE });
  await until(() => edges.at(-1)?.isLoud && edges.at(-1).at < performance.now() / 1000 - 0.1);
  const asked = performance.now() / 1000;
  await character.stop();
  await until(() => pictures.at(-1).at > asked + 0.4);
  return edges.at(-1).isLoud ? Infinity : edges.at(-1).at - asked;
}

// From a message, through the daemon and the library, to the samples in the browser's audio graph.
// Timing is checked on a virtual clock. The tests on the real clock check only what happens, and not when.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { base64 } from '../e2e/sound.js';
import { render } from '../e2e/support.js';
import { openModule, patient, serveStill, unclicked, useBrowser } from './support.js';

const MAX_LIP_OFFSET_SECONDS = 0.015;
const MAX_STOP_SECONDS = 0.2;
const RATE = 22050;
const [START, STOP, END] = [1, 3, 3.5];
/** When each tone begins and ends on the character's clock. The last tone is cut off by the stop. */
const TONES = [[1.3, 1.6], [1.9, 2.2], [2.5, 9]];

/** What the daemon sends to each of the library's sockets, for tones on an open jaw and then a stop. */
function renderStreams(stop = STOP, end = END) {
  const isOn = (time) => TONES.some(([from, to]) => time >= from && time < to);
  const audio = new Int16Array((TONES.at(-1)[1] - START) * RATE)
    .map((_, index) => (isOn(START + index / RATE) ? 16000 * Math.cos(index / 6) : 0));
  const visemes = [START, ...TONES.flat().slice(0, -1)]
    .map((time, index) => ({ value: index % 2 ? 'aa' : 'PP', start: time - START }));
  const messages = [
    { type: 'subscribe', audio: true },
    { at: START, data: [{ type: 'speech', audio: base64(audio), sampleRate: RATE, visemes }] },
    { at: stop, type: 'stop' },
  ].map((message) => JSON.stringify(message));
  const stream = (input, ...flags) => render(input.join('\n'), '--no-idle', '--duration', `${end}`, ...flags)
    .lines.filter(({ type }) => ['rig', 'frame', 'audio', 'progress'].includes(type));
  return {
    voice: stream(messages, '--fps', '10'),
    body: stream(messages.slice(1)),
    face: stream(messages.slice(1), '--face', 'pig'),
  };
}

/** Runs as the page loads, since Playwright's own calls count as user gestures. */
async function speakUnasked() {
  const { connect, playVoice } = await import('/bmld.js');
  const character = connect(location.origin);
  const voice = playVoice(character);
  const until = async (isMet) => {
    while (!isMet()) await new Promise(requestAnimationFrame);
  };
  character.say('Ah. '.repeat(100));
  await until(() => character.pose()?.weights.jawOpen > 0.1);
  console.log(`moving, audible ${voice.isAudible}`);
  await until(() => voice.isAudible && voice.timeHeard(performance.now()) !== undefined);
  character.close();
  await until(() => voice.context.state === 'closed');
  console.log('done');
}

describe('the voice', () => {
  const open = useBrowser(['--autoplay-policy=document-user-activation-required']);

  it('sounds as the jaw and a 2D mouth open, and is silent soon after a stop', patient, async (context) => {
    const streams = renderStreams();
    const call = await openModule(open, context, await serveStill(context), 'virtual-audio.js');
    const { edges, pictures } = await call('replay', streams, END);
    const pictureAt = (time) => pictures.findLast(({ at }) => at <= time);
    const assertNear = (shown, wanted, what) =>
      assert.ok(Math.abs(shown - wanted) < MAX_LIP_OFFSET_SECONDS, `${what} is at ${shown}, not ${wanted}`);

    assert.equal(edges.length, 2 * TONES.length);
    for (const [index, time] of TONES.flat().slice(0, -1).entries()) {
      assertNear(pictureAt(edges[index]).t, time, `the body, as edge ${index} is heard,`);
    }
    for (const onset of edges.filter((_, index) => index % 2 === 0)) {
      assert.ok(pictureAt(onset + 0.15).jaw > pictureAt(onset - 0.15).jaw + 0.1, `no jaw at ${onset}`);
    }
    const sentOpen = streams.face.find(({ t, layers }) => t > START && layers.mouth.frame === 'open');
    const drawnOpen = pictures.find(({ t, mouth }) => t > START && mouth === 'mouth-open');
    assertNear(drawnOpen.t, sentOpen.t, 'the 2D mouth');
    const stopping = edges.at(-1) - STOP;
    assert.ok(stopping > 0 && stopping < MAX_STOP_SECONDS, `silent ${stopping} s after the stop`);
  });

  it('is whole, in step and quick to stop on a page that draws twice a second', patient, async (context) => {
    const [stop, end, pictureSeconds] = [4.4, 6, 0.5];
    const call = await openModule(open, context, await serveStill(context), 'virtual-audio.js');
    const { edges, pictures } = await call('replay', renderStreams(stop, end), end, pictureSeconds);
    const delays = TONES.flat().slice(0, -1).map((time, index) => edges[index] - time);
    const lags = pictures.filter(({ at }) => at > edges[0] && at < stop).map(({ at, t }) => at - t);
    assert.equal(edges.length, 2 * TONES.length);
    assert.ok(lags.length >= 4);
    for (const lag of [...delays, ...lags]) {
      assert.ok(Math.abs(lag - delays[0]) < MAX_LIP_OFFSET_SECONDS, `sound ${delays}, lips ${lags}`);
    }
    const stopping = edges.at(-1) - pictures.find(({ at }) => at > stop).at;
    assert.ok(stopping < MAX_STOP_SECONDS, `silent ${stopping} s after the page could know of the stop`);
  });

  it('reaches a running audio graph from the live daemon, and a stop ends it', patient, async (context) => {
    const call = await openModule(open, context, await serveStill(context), 'live-audio.js');
    await call('listen');
    // It waits for sound and then for silence, so a fault shows as the test's time limit.
    context.diagnostic(`silent ${(await call('measureStop')).toFixed(3)} s after the stop`);
  });

  it('is silent until the first click, while the character moves', unclicked, async (context) => {
    let firstLine;
    const prepare = async (page) => {
      await page.addInitScript(`addEventListener('load', ${speakUnasked})`);
      firstLine = page.waitForEvent('console', (line) => line.text().startsWith('moving'));
    };
    const page = await open(context, await serveStill(context), '/licences.txt', { prepare });
    assert.equal((await firstLine).text(), 'moving, audible false');
    const done = page.waitForEvent('console', (line) => line.text() === 'done');
    await page.mouse.click(1, 1);
    await done;
  });
});

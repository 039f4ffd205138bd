// From a message, through the daemon and the library, to the samples in Chromium's audio graph. A busy
// machine drops sound, so takes are repeated until one is good. The time limit ends that if none ever is.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { openEar, patient, serveStill, useBrowser } from './support.js';

const LIPS_SECONDS = 0.04;
const STOP_SECONDS = 0.2;
const BEEPS = 2;
const BEEP_SECONDS = 0.3;

const milliseconds = (seconds) => `${Math.round(seconds * 1000)} ms`;

/** The seconds by which the body is ahead of the sound at each of the sound's edges. */
const leadsOf = ({ start, heard }) => heard.map(({ t }, index) => t - start - (index + 1) * BEEP_SECONDS);

/** The jaw is open in the middle of each tone, and has been shut in the silence before. */
function isJawOnTones({ heard, drawn }) {
  const jawAt = (time) => drawn.findLast(({ at }) => at <= time)?.jaw;
  const isOpenAfter = ({ at }) => jawAt(at + BEEP_SECONDS / 2) > jawAt(at - BEEP_SECONDS / 2) + 0.1;
  return heard.filter(({ isLoud }) => isLoud).every(isOpenAfter);
}

/** Runs as the page loads, since Playwright's own calls count as gestures. */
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
  await until(() => Math.abs(voice.timeHeard(performance.now()) - character.pose().t) < 0.015);
  character.close();
  await until(() => voice.context.state === 'closed');
  console.log('done');
}

describe('the voice', () => {
  const open = useBrowser(['--autoplay-policy=document-user-activation-required']);

  it('sounds when the jaw and a flat mouth open, and is still after a stop', patient, async (context) => {
    const daemon = await serveStill(context);
    const call = await openEar(open, context, daemon);
    await call('listen', 'pig');
    const watcher = await daemon.connect();
    await watcher.ask({ type: 'subscribe', face: 'pig' });
    for (let isGood = false; !isGood; ) {
      const take = await call('takeBeeps', BEEPS, BEEP_SECONDS);
      const frames = (await watcher.drain()).filter(({ t }) => t > take.start);
      const isOpen = (frame) => frame === 'open' || frame === 'mouth-open';
      const sent = frames.find(({ layers }) => isOpen(layers.mouth.frame))?.t;
      const drawn = take.drawn.find(({ t, mouth }) => t > take.start && isOpen(mouth))?.t;
      const leads = [...leadsOf(take), leadsOf(take)[0] + sent - drawn];
      context.diagnostic(`the body, and last the face, lead by ${leads.map(milliseconds)}`);
      const isOnTime = leads.every((lead) => Math.abs(lead) < LIPS_SECONDS);
      isGood = take.heard.length === 2 * BEEPS && isOnTime && isJawOnTones(take);
    }
    for (let seconds = Infinity; !(seconds > 0 && seconds < STOP_SECONDS); ) {
      seconds = await call('takeStop');
      context.diagnostic(`silent ${milliseconds(seconds)} after a stop`);
    }
  });

  it('waits for a gesture, while the character moves, and then takes the lead', patient, async (context) => {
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

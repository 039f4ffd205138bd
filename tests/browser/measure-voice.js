// Measures five minutes of lips against sound, twenty stops, and the sound of a page that is slow to draw.
// It is not part of the suite: node --test tests/browser/measure-voice.js
import { describe, it } from 'node:test';
import { openModule, serveStill, useBrowser } from './support.js';

const BEEPS = 300;
const BEEP_SECONDS = 0.5;
const LIPS_SECONDS = 0.04;
const STOPS = 20;
const SLOW_BEEPS = 8;
const PICTURE_SECONDS = [0.25, 0.5, 1, 1.5];
const EDGES_A_MINUTE = 60 / BEEP_SECONDS;

function summarise(seconds) {
  const sorted = seconds.map((each) => (each * 1000).toFixed(1)).sort((first, second) => first - second);
  return `${sorted[0]} to ${sorted.at(-1)} ms, median ${sorted[sorted.length >> 1]}`;
}

/** Pairs each edge of a tone with the nearest of its kind that was sent. Any more of them are dropouts. */
function leadOf(start, { t, isLoud }) {
  const beeps = ((t - start) / BEEP_SECONDS - (isLoud ? 1 : 0)) / 2;
  return (beeps - Math.round(beeps)) * 2 * BEEP_SECONDS;
}

describe('the voice', () => {
  const open = useBrowser();

  it('is measured', async (context) => {
    const call = await openModule(open, context, await serveStill(context), 'live-audio.js');
    await call('listen');
    const { start, heard } = await call('measureBeeps', BEEPS, BEEP_SECONDS);
    const leads = heard.map((edge) => leadOf(start, edge));
    context.diagnostic(`${heard.length} edges of ${2 * BEEPS}; the lips lead by ${summarise(leads)}`);
    context.diagnostic(`in the first minute ${summarise(leads.slice(0, EDGES_A_MINUTE))}`);
    context.diagnostic(`in the last minute ${summarise(leads.slice(-EDGES_A_MINUTE))}`);
    const outliers = heard.filter((_, index) => Math.abs(leads[index]) > LIPS_SECONDS);
    context.diagnostic(`over 40 ms off at seconds [${outliers.map(({ t }) => (t - start).toFixed(1))}]`);
    const stops = [];
    while (stops.length < STOPS) stops.push(await call('measureStop'));
    context.diagnostic(`silent after a stop in ${summarise(stops)}`);
  });

  it('is measured on a slow page', async (context) => {
    const call = await openModule(open, context, await serveStill(context), 'live-audio.js');
    await call('listen');
    for (const seconds of PICTURE_SECONDS) {
      const parts = await call('measureBlocked', SLOW_BEEPS, BEEP_SECONDS, seconds);
      const percent = (100 * parts.reduce((sum, part) => sum + part, 0)) / (SLOW_BEEPS * BEEP_SECONDS);
      const heard = `${percent.toFixed(1)}% of ${SLOW_BEEPS} tones, in ${parts.length} parts`;
      context.diagnostic(`at ${seconds} s a picture: ${heard}`);
    }
  });
});

// The pages without controls: the example, and the viewer's bare mode.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { difference, capture, captureUntil, patient, serveStill, useBrowser } from './support.js';

const RAISED_HANDS = JSON.stringify({
  ...{ type: 'gesture', hand: 'BOTH', lrSym: true, locationBodyArm: 'EAR', distance: 0.4 },
  ...{ attackPeak: 0.3, relax: 3000, end: 3600 },
});
const viewport = { width: 320, height: 400 };

describe('pages', () => {
  const open = useBrowser();

  it('the example draws the character and follows its block', patient, async (context) => {
    const page = await open(context, await serveStill(context), '/page.html', { viewport });
    await page.evaluate(() => (document.querySelector('canvas').style.background = 'none'));
    await captureUntil(page, 'canvas', ({ opaqueShare }) => opaqueShare > 0.1);
    await page.getByRole('button').click();
    await page.getByText('Done.').waitFor();
  });

  it('bare mode shows the named character alone, on a clear background', patient, async (context) => {
    const daemon = await serveStill(context);
    const page = await open(context, daemon, '/?bare&character=ann', { viewport, colorScheme: 'dark' });
    const resting = await captureUntil(page, 'canvas', ({ opaqueShare }) => opaqueShare > 0.1);
    assert.deepEqual(await page.locator('canvas').boundingBox(), { x: 0, y: 0, ...viewport });
    assert.deepEqual(resting.colours.slice(0, 64 * 4), Array(64 * 4).fill(0), 'the top row is transparent');
    assert.ok(resting.opaqueShare < 0.6);
    assert.equal(await page.locator('#app').innerText(), '');
    assert.equal(difference(resting, await capture(page, 'canvas')), 0);

    await daemon.post(RAISED_HANDS, '/characters/ann');
    await captureUntil(page, 'canvas', (seen) => difference(resting, seen) > 0.03);
  });

  it('the avatar rests without a notice until the daemon is back', patient, async (context) => {
    const daemon = await serveStill(context);
    const page = await open(context, daemon, '/?bare', { viewport });
    const resting = await captureUntil(page, 'canvas', ({ opaqueShare }) => opaqueShare > 0.1);
    await daemon.post(RAISED_HANDS);
    await captureUntil(page, 'canvas', (seen) => difference(resting, seen) > 0.03);
    await daemon.quit();
    await captureUntil(page, 'canvas', (seen) => difference(resting, seen) < 0.001);
    assert.equal(await page.locator('#app').innerText(), '');
    const second = await daemon.restart();
    await second.post(RAISED_HANDS);
    await captureUntil(page, 'canvas', (seen) => difference(resting, seen) > 0.03 && seen.opaqueShare > 0.1);
  });
});

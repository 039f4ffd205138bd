import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { avatarPath, capture, captureUntil, difference, patient } from './support.js';
import { HOUR, blink, button, loaded, send, useViewer } from './viewer-support.js';

describe('the viewer', () => {
  const openViewer = useViewer();

  it("shows how any sender's blocks compose, and the weights", patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    for (const text of [blink('a'), blink('b'), blink('c', 'APPEND')]) await daemon.post(text);
    const jaw = { type: 'faceLexeme', lexeme: 'JAW_DROP', attackPeak: 0.1, relax: HOUR, end: 2 * HOUR };
    await daemon.post(JSON.stringify({ id: 'd', composition: 'REPLACE', data: [jaw] }));
    await page.locator('#blocks .cut').nth(2).waitFor({ state: 'attached' });
    const bars = await page.locator('#blocks li').evaluateAll((all) =>
      all.map((bar) => [bar.textContent, bar.dataset.composition, bar.className, bar.offsetTop / 28].join()),
    );
    assert.deepEqual(bars, ['a,MERGE,cut,0', 'b,MERGE,cut,1', 'c,APPEND,cut,1', 'd,REPLACE,,2']);

    await page.locator('#meters').getByText(/^jawOpen0\.[1-9]/).waitFor();
    await page.locator('#stop').click();
    await page.locator('#blocks .cut').nth(3).waitFor({ state: 'attached' });
    await page.locator('#meters li:not(.idle)').first().waitFor({ state: 'detached' });
  });

  it('draws blocks whose ends are not known, and places them once they are', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    const sender = await daemon.connect();
    const audio = Buffer.alloc(2 * 8000 * 60).toString('base64');
    await sender.ask({ id: 'live', data: [{ type: 'speech', stream: true, sampleRate: 8000, audio }] });
    await sender.ask(blink('next', 'APPEND'));
    await page.locator('#blocks .open').nth(1).waitFor({ state: 'attached' });
    sender.send({ type: 'chunk', id: 'live', last: true });
    await page.locator('#blocks [data-composition=APPEND]:not(.open)').waitFor({ state: 'attached' });
    const [live, next] = await page.locator('#blocks li').evaluateAll((all) =>
      all.map(({ offsetLeft, offsetWidth, offsetTop }) => ({ offsetLeft, offsetWidth, offsetTop })),
    );
    assert.ok(live.offsetWidth > 4000 && Math.abs(next.offsetLeft - live.offsetLeft - live.offsetWidth) < 2);
    assert.equal(next.offsetTop, live.offsetTop);
  });

  it('draws each CONTINUE from the end of the speech before it, in two lanes', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    const sender = await daemon.connect();
    const line = { type: 'speech', stream: true, silent: true, words: [{ value: 'la', start: 0, end: 100 }] };
    const data = [line, { type: 'gaze', end: 150 }];
    for (const id of 'abcd') await sender.ask({ id, composition: 'CONTINUE', data });
    for (const id of 'abcd') sender.send({ type: 'chunk', id, last: true });
    await page.locator('#blocks li:not(.open)').nth(3).waitFor({ state: 'attached' });
    const bars = await page.locator('#blocks li').evaluateAll((all) =>
      all.map((bar) => [Math.round((150 * bar.offsetLeft) / bar.offsetWidth), bar.offsetTop / 28].join()),
    );
    assert.deepEqual(bars, ['0,0', '100,1', '200,0', '300,1']);
  });

  it('makes and switches characters', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    await button(page, 'New character').click();
    await page.keyboard.type('a/b\n');
    assert.ok(await page.getByRole('dialog').isVisible(), 'a name with a slash is not taken');
    await page.getByLabel('Name').fill('ann');
    await page.keyboard.press('Enter');
    await page.locator('#character option').nth(1).waitFor({ state: 'attached' });
    assert.equal(new URL(page.url()).search, '?character=ann');
    await daemon.post(blink('for default'));
    await daemon.post(blink('for ann'), '/characters/ann');
    assert.equal(await page.locator('#blocks li').textContent(), 'for ann');

    await page.selectOption('#character', 'default');
    await send(page, '{"type":"stop","id":"for default"} []');
    await page.locator('#issues .accepted').waitFor();
    assert.equal(await page.locator('#issues .error').count(), 0);
  });

  it('fits a phone', patient, async (context) => {
    const { page } = await openViewer(context, { viewport: { width: 360, height: 700 }, hasTouch: true });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await button(page, 'Send').tap();
    await page.getByText('Accepted hello').waitFor();
  });

  it('says when the model does not load', patient, async (context) => {
    const prepare = (page) => page.route('**/character.glb', (route) => route.fulfill({ body: 'no model' }));
    const { page } = await openViewer(context, { prepare });
    await page.getByText('The avatar could not be loaded').waitFor();
  });

  it('changes framing, orbits, and changes avatar', patient, async (context) => {
    const flags = ['--avatar', avatarPath('bare.vrm'), '--avatar', avatarPath('turned.vrm')];
    const { page } = await openViewer(context, { flags, prepare: () => {} });
    await loaded(page, 'bare');
    const steps = [
      () => page.selectOption('#avatar', 'turned').then(() => loaded(page, 'turned')),
      () => page.locator('#shots').getByLabel('Face').click(),
      () => page.locator('canvas').press('-'),
    ];
    for (const step of steps) {
      const before = await capture(page, 'canvas');
      await step();
      await captureUntil(page, 'canvas', (seen) => difference(before, seen) > 0.01);
    }
  });
});

import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { patient, touched } from './support.js';
import { HOUR, blink, button, useViewer } from './viewer-support.js';

/** Where a point is, once two pictures have been drawn. */
const xOf = (page, sync) =>
  page.evaluate(async (name) => {
    for (let count = 0; count < 2; count++) await new Promise(requestAnimationFrame);
    return document.querySelector(`[data-sync~="${name}"]`)?.getBoundingClientRect().x;
  }, sync);

describe('the timeline', () => {
  const openViewer = useViewer();

  it("shows how any sender's blocks compose, and the weights", patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    for (const text of [blink('a'), blink('b'), blink('c', 'APPEND')]) await daemon.post(text);
    const jaw = { type: 'faceLexeme', lexeme: 'JAW_DROP', attackPeak: 0.1, relax: HOUR, end: 2 * HOUR };
    await daemon.post(JSON.stringify({ id: 'd', composition: 'REPLACE', data: [jaw] }));
    await page.locator('#blocks .cut').nth(2).waitFor({ state: 'attached' });
    const bars = await page.locator('#blocks li').evaluateAll((all) =>
      all.map((bar) => [bar.textContent, bar.dataset.composition, bar.className, bar.offsetTop / 34].join()),
    );
    assert.deepEqual(bars, ['a,MERGE,cut,0', 'b,MERGE,cut,1', 'c,APPEND,cut,0', 'd,REPLACE,,2']);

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
      all.map(({ offsetLeft, offsetWidth, offsetTop }) =>
        [Math.round((150 * (offsetLeft - all[0].offsetLeft)) / offsetWidth), offsetTop / 51].join()),
    );
    assert.deepEqual(bars, ['0,0', '100,1', '200,0', '300,1']);
  });

  it('shows the blocks that were there before it, with their sync points', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    const head = `<head id="nod" lexeme="NOD" start="0" stroke="1" end="${HOUR}"/>`;
    await daemon.post(`<bml id="xml" composition="REPLACE">${head}</bml>`);
    await daemon.post(blink('queued', 'CONTINUE'));
    await page.reload();
    await page.locator('#blocks li').nth(1).waitFor({ state: 'attached' });
    const titles = await page.locator('#blocks li').evaluateAll((all) => all.map(({ title }) => title));
    assert.deepEqual(titles, ['xml: REPLACE, 3600.00 s', 'queued: CONTINUE, 3600.00 s']);
    await page.getByTitle('nod (head): stroke at 1.00 s').waitFor({ state: 'attached' });

    const sender = await daemon.connect();
    await sender.ask({ type: 'speech', id: 'line', stream: true, silent: true });
    const words = [{ value: 'a', start: 0, end: 60 }];
    sender.send({ type: 'chunk', marks: [{ value: 'late', start: 0.1 }], words });
    await page.locator('[data-sync~="line:late"]').waitFor({ state: 'attached' });
  });

  it('zooms and pans by button, key, wheel, mouse and touch', touched, async (context) => {
    const { daemon, page } = await openViewer(context, { hasTouch: true });
    await daemon.post('[{"type":"wait","id":"w","end":0.5},{"type":"wait","end":3600}]');
    await page.locator('#ruler span').first().waitFor();
    const view = page.locator('#timeline .window');
    await view.press('Home');
    const home = await xOf(page, 'w:start');
    const length = async () => Math.round((await xOf(page, 'w:end')) - (await xOf(page, 'w:start')));
    const movedBy = async () => Math.round((await xOf(page, 'w:start')) - home);
    assert.equal(await length(), 50);

    const box = await view.boundingBox();
    const [x, y] = [box.x + 100, box.y + 60];
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + 40, y);
    await page.mouse.up();
    assert.equal(await movedBy(), 40);
    await view.dispatchEvent('wheel', { deltaX: 30 });
    assert.equal(await movedBy(), 10);
    await view.press('ArrowLeft');
    assert.equal(await movedBy(), Math.round(10 + box.width / 5));

    const session = await page.context().newCDPSession(page);
    const touch = async (...steps) => {
      for (const [index, offsets] of [...steps, []].entries()) {
        const type = index === 0 ? 'touchStart' : offsets.length > 0 ? 'touchMove' : 'touchEnd';
        const touchPoints = offsets.map((offset, id) => ({ id, x: x + offset, y }));
        await session.send('Input.dispatchTouchEvent', { type, touchPoints });
      }
    };
    await view.press('Home');
    await touch([0], [30], [60]);
    assert.equal(await movedBy(), 60);
    await touch([0, 50], [0, 80], [0, 100]);
    assert.equal(await length(), 100);
    await view.dispatchEvent('wheel', { deltaY: 200, ctrlKey: true, clientX: x });
    assert.equal(await length(), 50);
    await button(page, 'Zoom in').click();
    await view.press('Home');
    assert.equal(await length(), 75);
    await view.press('-');

    await view.press('Home');
    await daemon.post('{"type":"wait","id":"later","end":3600}');
    await page.locator('#blocks li').nth(1).waitFor({ state: 'attached' });
    assert.equal(Math.abs(await movedBy()), 0, 'it stays where it was put');
    await button(page, 'Now').click();
    await xOf(page, 'later:start');
    const playhead = await page.locator('#playhead').boundingBox();
    assert.ok(Math.abs(playhead.x - box.x - 0.7 * box.width) < 2);
  });
});

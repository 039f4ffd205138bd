import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { avatarPath, capture, captureUntil, difference, patient, withoutWebGl, touched } from './support.js';
import { HOUR, blink, button, loaded, send, useViewer } from './viewer-support.js';

describe('the viewer', () => {
  const openViewer = useViewer();

  it('makes and switches characters', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    await button(page, 'New character').click();
    await page.keyboard.type('a/b\n');
    assert.ok(await page.getByRole('dialog').isVisible(), 'a name with a slash is not taken');
    for (const blank of ['  ', '\u00a0\u200b', '\u3164']) {
      await page.getByLabel('Name').fill(blank);
      await page.keyboard.press('Enter');
      assert.ok(await page.getByRole('dialog').isVisible(), 'nor is a blank one');
    }
    await page.getByLabel('Name').fill(' ann ');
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

  it('opens the default character for a blank name, and says so', patient, async (context) => {
    const { daemon, page } = await openViewer(context, { query: '?character=%20%20' });
    await page.getByText('A name cannot be blank').waitFor();
    const { characters } = await (await daemon.post('{"type":"list"}')).json();
    assert.deepEqual(characters.map(({ name }) => name), ['default']);
    await button(page, 'Close the notice').click();
    await page.getByText('WebGL is not available').waitFor();
    await button(page, 'Close the notice').click();
    assert.ok(await page.locator('#notice').isHidden());
  });

  it('shows a refusal until the user goes on, or for a while', patient, async (context) => {
    const prepare = (blank) => Promise.all([withoutWebGl(blank), blank.clock.install()]);
    const { daemon, page } = await openViewer(context, { prepare, query: '?avatar=nobody' });
    const notice = page.locator('#notice', { hasText: 'no avatar named "nobody"' });
    await notice.waitFor();
    await page.clock.fastForward(10_000);
    await notice.waitFor({ state: 'detached' });
    await page.goto(`${daemon.origin}/?avatar=nobody`);
    await notice.waitFor();
    await button(page, 'Bow').first().click();
    assert.equal(await notice.count(), 0);
  });

  it('says that a watch token cannot send, and disables what sends', patient, async (context) => {
    const flags = ['--send-token', 'S', '--watch-token', 'W'];
    const { daemon, page } = await openViewer(context, { flags, query: '#token=W' });
    await page.getByText('Watching only').waitFor();
    const enabled = await page.locator(':is(button, input, select):enabled:visible').evaluateAll((all) =>
      all.filter((control) => !control.closest('#shots, #timeline, #notice')).map(({ id }) => id));
    assert.deepEqual(enabled, ['character', 'new-character']);
    await daemon.post('{"type":"state","state":"listening"}', '/?token=S');
    await page.locator('#states [value=listening]:checked').waitFor();
  });

  it('frames what the page sends, until the user chooses', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    const shot = (name) => page.locator(`#shots [value=${name}]:checked`).waitFor();
    const play = (element, id = 'b') =>
      send(page, `<bml id="${id}" composition="REPLACE"><${element} id="a" start="0" end="${HOUR}"/></bml>`);
    await send(page, blink('json'));
    await shot('face');
    await play('gesture lexeme="WAVE"');
    await shot('body');
    await daemon.post(blink("another's", 'REPLACE'));
    await page.locator('#blocks').getByText("another's").waitFor({ state: 'attached' });
    await shot('body');

    await page.locator('#shots').getByLabel('Full').click();
    await page.reload();
    await shot('full');
    await play('head lexeme="NOD"', 'unframed');
    await page.locator('#blocks').getByText('unframed').waitFor({ state: 'attached' });
    await shot('full');
    await button(page, 'Auto').click();
    await shot('face');
  });

  it('shows every example, and gives the editor room, in common windows', patient, async (context) => {
    const { page } = await openViewer(context);
    await page.locator('#faces figure').first().waitFor();
    await button(page, 'Close the notice').click();
    const sizes = [[1280, 800], [1280, 600], [1366, 650], [1024, 768], [1920, 970], [768, 1024], [360, 640]];
    for (const hasFaces of [true, false]) {
      if (!hasFaces) await page.locator('#faces').evaluate((faces) => faces.replaceChildren());
      for (const [width, height] of sizes) {
        await page.setViewportSize({ width, height });
        const hidden = await page.locator('#examples button, #shots :is(button, label)').evaluateAll((all) =>
          all.filter((each) => {
            const { left, right, top, bottom } = each.getBoundingClientRect();
            const ends = [left + 4, right - 4].map((x) => document.elementFromPoint(x, (top + bottom) / 2));
            return !ends.every((found) => each.contains(found));
          }).map(({ textContent }) => textContent));
        assert.deepEqual(hidden, [], `${width}×${height}`);
        assert.ok((await page.locator('#editor').boundingBox()).height >= 360, `${width}×${height}`);
      }
    }
  });

  it('fits a phone', touched, async (context) => {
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
    const { x, y } = await page.locator('canvas').boundingBox();
    const drag = async (pixels) => {
      await page.mouse.move(x + 20, y + 100);
      await page.mouse.down();
      await page.mouse.move(x + 20 + pixels, y + 100);
      await page.mouse.up();
      return button(page, 'Auto').getAttribute('aria-pressed');
    };
    assert.deepEqual([await drag(2), await drag(40)], ['true', 'false'], 'only a drag ends the following');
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

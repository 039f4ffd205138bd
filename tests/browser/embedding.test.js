// What a visitor meets: bare frames in another site's page, tokens, and a daemon that goes away.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { after, before, describe, it } from 'node:test';
import {
  avatarPath, capture, captureUntil, difference, logSound, logged, patient, serveStill, unclicked, useBrowser,
  withoutWebGl,
} from './support.js';

const TOKENS = ['--send-token', '100%sure+%', '--watch-token', 'look'];
const OPEN_MOUTH = JSON.stringify([{ type: 'speech', visemes: [{ value: 'aa', start: 0, end: 3000 }] }]);
const LONG_SPEECH = JSON.stringify({ type: 'speech', say: 'This goes on and on. '.repeat(100) });
const FRAME_PIXELS = 200;
const viewport = { width: 400, height: 400 };

const setFragment = (page, fragment) => page.evaluate((text) => void (location.hash = text), fragment);

describe('embedding', () => {
  const open = useBrowser(['--autoplay-policy=document-user-activation-required']);
  // A long page with a frame at its top left.
  const site = createServer(({ url }, response) => {
    const source = decodeURIComponent(url.slice(1)).replaceAll('&', '&amp;');
    response.setHeader('Content-Type', 'text/html').end(`<!doctype html><link rel="icon" href="data:,">
      <body style="margin: 0; height: 5000px">
      <iframe src="${source}" allow="autoplay" width="${FRAME_PIXELS}" height="${FRAME_PIXELS}"></iframe>`);
  });
  before(() => once(site.listen(0, '127.0.0.1'), 'listening'));
  after(() => site.close());

  function openFramed(context, daemon, path, options) {
    const address = `http://localhost:${site.address().port}/${encodeURIComponent(daemon.origin + path)}`;
    return open(context, daemon, address, { viewport, ...options });
  }

  for (const [place, pixels] of [['the frame', FRAME_PIXELS / 2], ['the page round it', FRAME_PIXELS + 50]]) {
    it(`a frame's voice starts after a click in ${place}`, unclicked, async (context) => {
      const daemon = await serveStill(context);
      await daemon.post(LONG_SPEECH);
      let mute;
      const prepare = (blank) => {
        mute = logged(blank, 'mute');
        return logSound(blank);
      };
      const page = await openFramed(context, daemon, '/?bare&audio&face=pig', { prepare });
      await mute;
      await Promise.all([logged(page, 'sound'), page.mouse.click(pixels, pixels)]);
    });
  }

  it("a page scrolls under the pointer's wheel over a frame", patient, async (context) => {
    const page = await openFramed(context, await serveStill(context), '/?bare');
    const frame = page.frameLocator('iframe');
    await frame.locator('#notice[hidden]', { hasText: 'builtin' }).waitFor({ state: 'attached' });
    const touchAction = await frame.locator('canvas').evaluate((each) => getComputedStyle(each).touchAction);
    assert.equal(touchAction, 'auto');
    await page.mouse.move(FRAME_PIXELS / 2, FRAME_PIXELS / 2);
    await page.mouse.wheel(0, 100);
    await page.waitForFunction(() => scrollY > 0);
  });

  it('a 2D face comes to rest without a notice when the daemon dies', patient, async (context) => {
    const daemon = await serveStill(context);
    const page = await open(context, daemon, '/?bare&face=emoji', { viewport });
    await page.locator('#mouth-11').waitFor();
    const resting = await capture(page, '#stage');
    await daemon.post(OPEN_MOUTH);
    await page.locator('#mouth-11').waitFor({ state: 'hidden' });
    // A daemon that is frozen closes no socket, like one behind a broken network.
    daemon.child.kill('SIGSTOP');
    await page.locator('#mouth-11').waitFor().finally(() => daemon.child.kill('SIGCONT'));
    await page.locator('#mouth-11').waitFor({ state: 'hidden' });
    await daemon.quit();
    await captureUntil(page, '#stage', (seen) => difference(resting, seen) === 0);
    assert.equal(await page.locator('#app').innerText(), '');
  });

  it("a link's avatar is worn until somebody chooses one, and after a restart", patient, async (context) => {
    const flags = ['--avatar', avatarPath('bare.vrm'), '--avatar', avatarPath('turned.vrm')];
    const daemon = await serveStill(context, flags);
    const watch = async (running) => {
      const watcher = await running.connect();
      watcher.send({ type: 'subscribe', fps: 1 });
      return (name) => watcher.first(({ avatar }) => avatar?.name === name);
    };
    const wears = await watch(daemon);
    const visit = (name) => open(context, daemon, `/?bare&avatar=${name}`, { prepare: withoutWebGl });
    for (const name of ['builtin', 'turned']) {
      const page = await visit(name);
      await Promise.all([wears(name), page.getByText('WebGL').waitFor()]);
      await page.close();
    }

    await daemon.post('{"type":"avatar","name":"bare"}');
    await daemon.metricsUntil(({ bmld_subscribers: count }) => count === 1);
    await (await visit('turned')).getByText('WebGL').waitFor();
    await daemon.metricsUntil(({ bmld_subscribers: count }) => count === 2);
    assert.equal((await (await daemon.post('{"type":"query"}')).json()).avatar, 'bare');

    await daemon.quit();
    await (await watch(await daemon.restart()))('turned');
  });

  it('a token in the address takes effect at once, stray % and all', patient, async (context) => {
    const daemon = await serveStill(context, TOKENS);
    const page = await open(context, daemon, '/#token=%', { prepare: withoutWebGl });
    await page.getByText('#token=').waitFor();
    await page.evaluate(() => (window.isSamePage = true));
    for (const token of ['100%sure+%', '%E0%A4%A', encodeURIComponent('100%sure+%')]) {
      await setFragment(page, `token=${token}`);
      const status = token.startsWith('100') ? 'open' : 'reconnecting';
      await page.locator(`#status[data-status=${status}]`).waitFor();
    }
    await page.locator('#mouth-11').waitFor();
    assert.ok(await page.evaluate(() => window.isSamePage));
  });

  it('a bare page asks for a token, and loads no panels', patient, async (context) => {
    const scripts = [];
    const prepare = (blank) => blank.on('request', (request) => scripts.push(request.url()));
    const page = await open(context, await serveStill(context, TOKENS), '/?bare&face=pig', { prepare });
    await page.getByText('#token=').waitFor();
    await setFragment(page, 'token=look');
    await page.locator('#eyes').waitFor();
    await page.locator('#notice').waitFor({ state: 'hidden' });
    assert.deepEqual(scripts.flatMap((url) => /\/(app|bare|viewport)-/.exec(url)?.[1] ?? []), ['bare']);
  });

  for (const path of ['/face.html', '/page.html']) {
    it(`${path} takes a token, speaks, and says what is refused`, patient, async (context) => {
      const options = { viewport, prepare: logSound };
      const page = await open(context, await serveStill(context, TOKENS), path, options);
      const connectWith = async (token) => {
        await setFragment(page, `token=${token}`);
        await page.locator('output:empty').waitFor({ state: 'attached' });
      };
      await page.getByText('#token=').waitFor();
      await connectWith('look');
      await page.getByRole('button').click();
      await page.getByText('this token is for watching').waitFor();
      await connectWith('100%sure+%');
      await Promise.all([logged(page, 'sound'), page.getByRole('button').click()]);
    });
  }
});

// Real Chromium on the real daemon. A page that throws, or fetches from elsewhere, fails its test.
import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { launchChromium } from '../../web/tools/chromium.js';
import { inProject, patient, serve } from '../e2e/support.js';

export { avatarPath, needsAvatars } from '../fixtures/avatars.js';
export { importSource } from './source.js';
export { inProject, patient };

/** A daemon that does nothing unasked. `restart` brings another up on the same port. */
export async function serveStill(context, flags = []) {
  const daemon = await serve(context, ['--no-idle', ...flags]);
  return {
    ...daemon,
    origin: daemon.url.replace('ws:', 'http:'),
    async quit() {
      daemon.child.kill('SIGTERM');
      await daemon.exited;
    },
    restart: (others = flags) => serveStill(context, [...others, '--port', `${daemon.port}`]),
  };
}

/** Drawing in software takes most of a test's time, so tests of other things turn it off. */
export const withoutWebGl = (page) =>
  page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));

/** Starts one browser for a suite. Returns a function that opens a daemon's page for the length of a test. */
export function useBrowser(flags = []) {
  let browser;
  before(async () => (browser = await launchChromium(flags)));
  after(() => browser.close());

  return async (context, daemon, path, { prepare, ...options } = {}) => {
    const page = await browser.newPage({ viewport: { width: 1024, height: 620 }, ...options });
    const faults = [];
    const checkAddress = (request) => {
      const { protocol, host } = new URL(request.url());
      const isOurs = ['blob:', 'data:'].includes(protocol) || host === `127.0.0.1:${daemon.port}`;
      if (!isOurs) faults.push(`fetched ${request.url()}`);
    };
    page.setDefaultTimeout(patient.timeout / 2);
    page.on('request', checkAddress).on('websocket', checkAddress);
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on('console', (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
    context.after(async () => {
      await page.context().close();
      assert.deepEqual(faults, []);
    });
    await prepare?.(page);
    await page.goto(daemon.origin + path);
    return page;
  };
}

/**
 * Opens a blank page of the daemon's, clicks in it so that it may make sound, and returns a function that
 * calls an export of `file` in that page. `file` is a module in this folder.
 */
export async function openModule(open, context, daemon, file) {
  const path = inProject(`tests/browser/${file}`);
  const prepare = (page) => page.route(`**/${file}`, (route) => route.fulfill({ path }));
  const page = await open(context, daemon, '/licences.txt', { prepare });
  await page.mouse.click(1, 1);
  const callInPage = async ([url, name, values]) => (await import(url))[name](...values);
  return (name, ...args) => page.evaluate(callInPage, [`/${file}`, name, args]);
}

/** Captures a part of a page: the share that is opaque, and a sample of its colours. */
export async function capture(page, selector) {
  const clip = await page.locator(selector).boundingBox();
  const picture = await page.screenshot({ clip, omitBackground: true });
  return page.evaluate(async (base64) => {
    const blob = await (await fetch(`data:image/png;base64,${base64}`)).blob();
    const side = 64;
    const context2d = new OffscreenCanvas(side, side).getContext('2d');
    context2d.drawImage(await createImageBitmap(blob), 0, 0, side, side);
    const colours = [...context2d.getImageData(0, 0, side, side).data];
    const opaque = colours.filter((value, index) => index % 4 === 3 && value === 255);
    return { opaqueShare: opaque.length / side ** 2, colours };
  }, picture.toString('base64'));
}

/** The share of two captures' colour values that plainly differ. */
export function difference(first, second) {
  const changed = first.colours.filter((value, index) => Math.abs(value - second.colours[index]) > 24);
  return changed.length / first.colours.length;
}

/** Waits for the page to draw something that `isWanted` accepts. The test's time limit ends the wait. */
export async function captureUntil(page, selector, isWanted) {
  for (;;) {
    const seen = await capture(page, selector);
    if (isWanted(seen)) return seen;
  }
}

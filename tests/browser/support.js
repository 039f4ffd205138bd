// A real browser on the real daemon: Chromium, or Firefox if $TEST_BROWSER is `firefox`. A page that throws,
// or fetches from elsewhere, fails its test.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { after, before } from 'node:test';
import { launchChromium } from '../../web/tools/chromium.js';
import { inProject, patient, serve } from '../e2e/support.js';
import { launchFirefox } from './firefox.js';

export { avatarPath, needsAvatars } from '../fixtures/avatars.js';
export { importSource } from './source.js';
export { inProject, patient };

const BROWSER = process.env.TEST_BROWSER || 'chromium';
const LAUNCHERS = { chromium: launchChromium, firefox: launchFirefox };
assert.ok(Object.hasOwn(LAUNCHERS, BROWSER), `$TEST_BROWSER is chromium or firefox, not ${BROWSER}`);
const isFirefox = BROWSER === 'firefox';
// Firefox's screenshots are never transparent, so there a page is put on this red, green and blue.
const CLEAR_COLOUR = [255, 0, 255];
// Firefox reports these as errors of the page: a socket that fails, text that DOMParser cannot read, and the
// Content Security Policy's refusal of a style that Playwright adds for each screenshot.
const SCREENSHOT_STYLE = createHash('sha256').update('body {}').digest('base64');
const NOT_FAULTS = [' ws://127.0.0.1:', 'XML Parsing Error', SCREENSHOT_STYLE];

/** The options of a test that Playwright cannot run in Firefox, for that reason. */
export const chromiumOnly = (reason) => ({ ...patient, skip: isFirefox && reason });
export const unclicked = chromiumOnly('in Firefox, a page that Playwright opens counts as clicked');
export const touched = chromiumOnly('Playwright cannot touch a page in Firefox');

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

/** Call it before the page loads. It returns a function that gives every message that the page has sent. */
export async function recordSent(page) {
  await page.addInitScript(() => {
    const { send } = WebSocket.prototype;
    window.sent = [];
    WebSocket.prototype.send = function (text) {
      window.sent.push(text);
      send.call(this, text);
    };
  });
  return async () => (await page.evaluate(() => window.sent)).map((text) => JSON.parse(text));
}

/** Resolves when the page next logs that text. */
export const logged = (page, text) => page.waitForEvent('console', (line) => line.text() === text);

/**
 * Call it before the page loads. The page logs `mute` when sound first comes that it may not play, and
 * `sound` when it first plays any. The console is used because Playwright's other calls count as clicks.
 */
export function logSound(page) {
  return page.addInitScript(() => {
    const seen = new Set();
    const log = (text) => {
      if (!seen.has(text)) console.log(text);
      seen.add(text);
    };
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
      start.call(this, when);
      log('sound');
    };
    window.WebSocket = class extends WebSocket {
      constructor(url) {
        const check = () => seen.has('sound') || log('mute');
        super(url).onmessage = ({ data }) => String(data).includes('"pcm"') && setTimeout(check);
      }
    };
  });
}

/**
 * Starts one browser for a suite, with these flags if it is Chromium. Returns a function that opens a
 * daemon's page, or any whole address on this machine, for the length of a test.
 */
export function useBrowser(flags = []) {
  let browser;
  before(async () => (browser = await LAUNCHERS[BROWSER](flags)));
  after(() => browser.close());

  return async (context, daemon, path, { prepare, ...options } = {}) => {
    const page = await browser.newPage({ viewport: { width: 1024, height: 620 }, ...options });
    const address = new URL(path, daemon.origin);
    const faults = [];
    const checkAddress = (request) => {
      const { protocol, host } = new URL(request.url());
      const isOurs = [address.host, `127.0.0.1:${daemon.port}`].includes(host);
      if (!isOurs && !['blob:', 'data:'].includes(protocol)) faults.push(`fetched ${request.url()}`);
    };
    page.setDefaultTimeout(patient.timeout / 2);
    page.on('request', checkAddress).on('websocket', checkAddress);
    page.on('pageerror', ({ stack, message }) => {
      const fault = stack || message;
      if (!(isFirefox && NOT_FAULTS.some((text) => fault.includes(text)))) faults.push(fault);
    });
    page.on('console', (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
    context.after(async () => {
      await page.context().close();
      // Last of all, since a hook that throws would leave a daemon that was started later running.
      context.after(() => assert.deepEqual(faults, []));
    });
    await prepare?.(page);
    await page.goto(address.href);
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
  const setBackground = (colour) => void (document.documentElement.style.background = `rgb(${colour})`);
  if (isFirefox) await page.evaluate(setBackground, CLEAR_COLOUR);
  const picture = await page.screenshot({ clip, omitBackground: !isFirefox });
  return page.evaluate(async ([base64, clear]) => {
    const blob = await (await fetch(`data:image/png;base64,${base64}`)).blob();
    const side = 64;
    const context2d = new OffscreenCanvas(side, side).getContext('2d');
    context2d.drawImage(await createImageBitmap(blob), 0, 0, side, side);
    const colours = [...context2d.getImageData(0, 0, side, side).data];
    for (let at = 0; clear && at < colours.length; at += 4) {
      if (clear.every((value, channel) => colours[at + channel] === value)) colours.fill(0, at, at + 4);
    }
    const opaque = colours.filter((value, index) => index % 4 === 3 && value === 255);
    return { opaqueShare: opaque.length / side ** 2, colours };
  }, [picture.toString('base64'), isFirefox && CLEAR_COLOUR]);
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

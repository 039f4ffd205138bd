// The microphone, with Chromium's stand-in device playing a file.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, describe, it } from 'node:test';
import { bytesOf, samplesOf, vowels, wav } from '../e2e/sound.js';
import { patient, serveStill, useBrowser, withoutWebGl } from './support.js';

const FAKE_DEVICE = '--use-fake-device-for-media-stream';
const FAKE_PROMPT = '--use-fake-ui-for-media-stream';
const decoded = (audio = '') => samplesOf(Buffer.from(audio, 'base64'));
const microphoneButton = (page, pressed) => page.getByRole('button', { name: 'Microphone', pressed });
const trackStates = (page) => page.evaluate(() => globalThis.tracks.map(({ readyState }) => readyState));

/** Keeps each track that the page is given in `tracks`. */
function noteTracks() {
  const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  globalThis.tracks = [];
  navigator.mediaDevices.getUserMedia = async (request) => {
    const stream = await ask(request);
    globalThis.tracks.push(...stream.getTracks());
    return stream;
  };
}

/**
 * Opens the viewer, with `script` run first in it. `sent(matches)` waits for a message from the page, and
 * `heard` for the daemon's answer to its first `hear`.
 */
async function openViewer(open, context, script = noteTracks) {
  const daemon = await serveStill(context);
  const waits = new Set();
  const watch = (socket) =>
    socket.on('framesent', ({ payload }) => waits.forEach((wait) => wait(JSON.parse(payload), socket)));
  const prepare = (blank) => {
    blank.on('websocket', watch);
    return Promise.all([withoutWebGl(blank), blank.addInitScript(script)]);
  };
  const page = await open(context, daemon, '/', { prepare });
  const sent = (matches) =>
    new Promise((resolve) => waits.add((message) => matches(message) && resolve(message)));
  const heard = new Promise((resolve) => {
    waits.add(function awaitAnswer({ type, tag }, socket) {
      if (type !== 'hear') return;
      waits.delete(awaitAnswer);
      socket.on('framereceived', ({ payload }) => {
        const message = typeof payload === 'string' && JSON.parse(payload);
        if (message.tag === tag) resolve(message);
      });
    });
  });
  await page.locator('#status[data-status=open]').waitFor();
  return { page, sent, heard };
}

describe('a microphone that is allowed', () => {
  const folder = mkdtempSync(join(tmpdir(), 'bmld-'));
  const voice = join(folder, 'voice.wav');
  writeFileSync(voice, wav(bytesOf(vowels(3, [[0.2, 0.5], [0.6, 1], [1.1, 1.6]]))));
  after(() => rmSync(folder, { recursive: true }));
  const open = useBrowser([FAKE_DEVICE, FAKE_PROMPT, `--use-file-for-fake-audio-capture=${voice}`]);

  it('is heard from one click to the next, and is then released', patient, async (context) => {
    const { page, sent, heard } = await openViewer(open, context);
    const loud = sent(({ audio }) => decoded(audio).some((sample) => sample > 1000));
    await microphoneButton(page, false).click();
    const { type, audio, sampleRate } = await loud;
    assert.deepEqual([type, decoded(audio).length / sampleRate], ['hear', 0.05]);
    assert.equal(await page.evaluate(() => globalThis.tracks[0].getSettings().echoCancellation), true);
    assert.equal((await heard).type, 'done');

    await microphoneButton(page, true).click();
    await microphoneButton(page, false).waitFor();
    assert.deepEqual(await trackStates(page), ['ended']);
  });

  it('is released if turned off while it opens, or if the character changes', patient, async (context) => {
    const { page } = await openViewer(open, context);
    await microphoneButton(page, false).evaluate((button) => [1, 2, 3].forEach(() => button.click()));
    await microphoneButton(page, true).waitFor();
    await page.waitForFunction(() => globalThis.tracks.some(({ readyState }) => readyState === 'ended'));
    assert.deepEqual((await trackStates(page)).sort(), ['ended', 'live']);
    await page.getByRole('button', { name: 'New character' }).click();
    await page.keyboard.type('ann\n');
    await microphoneButton(page, false).waitFor();
    assert.deepEqual(await trackStates(page), ['ended', 'ended']);
  });

  it('says when the device is lost', patient, async (context) => {
    const { page } = await openViewer(open, context);
    await microphoneButton(page, false).click();
    await microphoneButton(page, true).waitFor();
    await page.evaluate(() => globalThis.tracks[0].dispatchEvent(new Event('ended')));
    await page.getByText('The microphone was disconnected').waitFor();
    assert.ok(await microphoneButton(page, false).isVisible());
  });

  it("may be a page's own stream, which is left running", patient, async (context) => {
    const { page, heard } = await openViewer(open, context);
    await page.evaluate(async (library) => {
      const { connect, openMicrophone } = await import(library);
      globalThis.character = connect(location.origin, { fps: 0 });
      const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
      await openMicrophone(globalThis.character, { stream });
    }, '/bmld.js');
    await heard;
    await page.evaluate(() => globalThis.character.close());
    assert.deepEqual(await trackStates(page), ['live']);
  });
});

describe('a microphone that is not allowed', () => {
  const open = useBrowser([FAKE_DEVICE, `${FAKE_PROMPT}=deny`]);
  // The daemon is on this machine, where every page is a secure context.
  const pretendInsecure = () => Object.defineProperty(globalThis, 'isSecureContext', { value: false });
  const cases = [['Permission to use the microphone was refused'], ['https or localhost', pretendInsecure]];

  for (const [cause, script] of cases) {
    it(`stays off, and says "${cause}"`, patient, async (context) => {
      const { page } = await openViewer(open, context, script);
      await microphoneButton(page, false).click();
      await page.locator('#caption[data-tone=error]', { hasText: cause }).waitFor();
      assert.ok(await microphoneButton(page, false).isVisible());
    });
  }
});

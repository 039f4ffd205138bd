import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { run, scratch } from '../e2e/support.js';
import { bytesOf, wav } from '../e2e/sound.js';
import {
  logSound, logged, patient, recordSent, serveStill, unclicked, useBrowser, withoutWebGl,
} from './support.js';
import { button } from './viewer-support.js';

const rate = 8000;
const hum = (seconds) =>
  wav(bytesOf(new Int16Array(rate * seconds).map((_, at) => 9000 * Math.sin(at / 6))), { rate });
const caption = (page, text) => page.locator('#caption', { hasText: text }).waitFor();
const choose = (page, name, buffer) =>
  page.locator('#audio-file').setInputFiles({ name, mimeType: 'audio/mp4', buffer });

async function say(page, text) {
  await page.getByLabel('What to say').fill(text);
  await page.keyboard.press('Enter');
}

/** Runs as the page loads, since Playwright's own calls count as clicks. It logs each caption. */
function dropUnasked(bytes) {
  const timer = setInterval(() => {
    if (!document.querySelector('#status[data-status=open]')) return;
    clearInterval(timer);
    const shown = document.querySelector('#caption');
    new MutationObserver(() => console.log(shown.textContent)).observe(shown, { childList: true });
    const dataTransfer = new DataTransfer();
    for (const name of ['a.wav', 'b.wav']) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
    dispatchEvent(Object.assign(new Event('drop'), { dataTransfer }));
  }, 20);
}

describe('the talk box', () => {
  const open = useBrowser(['--autoplay-policy=document-user-activation-required']);

  /** `sent` gives the speeches that the page has sent, each with its block's composition. */
  async function openViewer(context) {
    const daemon = await serveStill(context);
    let messages;
    const prepare = (blank) => withoutWebGl(blank).then(async () => (messages = await recordSent(blank)));
    const page = await open(context, daemon, '/', { prepare });
    await page.locator('#voice option').nth(1).waitFor({ state: 'attached' });
    const sent = async () => (await messages()).flatMap(({ composition, data }) =>
      (data?.[0].type === 'speech' ? { composition, ...data[0] } : []));
    return { daemon, page, sent };
  }

  it('says a sentence, and shows the word at which it was interrupted', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    const watcher = await daemon.connect();
    await watcher.ask({ type: 'subscribe', events: true, fps: 1 });
    // Long to say and quick to type, since in Firefox `fill` presses every key.
    await say(page, `Well, this is ${'777,777,777,777 and '.repeat(5)}so on.`);
    await say(page, 'This is never said.');
    await watcher.first(({ sync }) => sync === 'line:this');
    await button(page, 'Interrupt').click();
    const { word, heard } = await watcher.first(({ interrupted }) => interrupted);
    assert.equal(await page.locator('#caption strong').textContent(), word);
    const shown = await page.locator('#caption').textContent();
    assert.ok(shown.includes(heard));

    await button(page, 'Interrupt').click();
    // The answer to this comes after the answer to the stop.
    await daemon.connect('/characters/ann');
    await page.locator('#character').focus();
    await page.locator('#character option', { hasText: 'ann' }).waitFor({ state: 'attached' });
    assert.equal(await page.locator('#caption').textContent(), shown);
  });

  it('does not say "Said" of a text or a file with nothing in it', patient, async (context) => {
    const { page } = await openViewer(context);
    await say(page, '...');
    await caption(page, /nothing to speak.*\.\.\./);
    await choose(page, 'empty.wav', hum(0));
    await caption(page, 'There is nothing to say in empty.wav');
  });

  it('says when other speech cuts a file off, and goes on with what waited', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    const watcher = await daemon.connect();
    await watcher.ask({ type: 'subscribe', audio: true, fps: 1 });
    const cutOff = async (block, keys) => {
      await watcher.first(({ type, id }) => type === 'audio' && id === block);
      await daemon.post(JSON.stringify({ type: 'speech', ...keys }));
    };
    await choose(page, 'long.wav', hum(90));
    await cutOff('talk 1', { text: 'hElo' });
    await caption(page, /^Stopped after \d/);

    await choose(page, 'long.wav', hum(90));
    await caption(page, 'Saying long.wav');
    await say(page, 'Next.');
    // A pause silences it too, and is no cut.
    await page.evaluate(() => (window.sent = []));
    await daemon.post('{"type":"pause"}');
    await page.waitForFunction(() => window.sent.some((text) => text.includes('"query"')));
    await daemon.post('{"type":"resume"}');
    await watcher.drain();
    await cutOff('talk 2', { say: 'Hi.' });
    await caption(page, 'Said “Next.”');
  });

  it('keeps the first dropped files until a click allows sound', unclicked, async (context) => {
    const lines = [];
    let waiting;
    const prepare = async (blank) => {
      blank.on('console', (line) => lines.push(line.text()));
      waiting = blank.waitForEvent('console', (line) => line.text().startsWith('Click anywhere'));
      await Promise.all([withoutWebGl(blank), logSound(blank)]);
      await blank.addInitScript(dropUnasked, [...hum(0.4)]);
    };
    const page = await open(context, await serveStill(context), '/', { prepare });
    await waiting;
    await Promise.all([logged(page, 'sound'), page.mouse.click(1, 1)]);
    await caption(page, 'Said b.wav');
    assert.deepEqual(lines.filter((line) => line.startsWith('Saying')), ['Saying a.wav', 'Saying b.wav']);
  });

  it('keeps its sentence, voice and expressivity over a reload and a restart', patient, async (context) => {
    const { daemon, page, sent } = await openViewer(context);
    const picker = page.getByLabel('Voice', { exact: true });
    const [voice] = await picker.selectOption({ index: 2 });
    await page.getByLabel('What to say').fill('Keep "this".');
    await page.getByRole('slider', { name: 'Expressivity' }).fill('0.25');
    await page.reload();
    await page.locator('#status[data-status=open]').waitFor();
    await daemon.quit();
    await page.locator('#status[data-status=reconnecting]').waitFor();
    await daemon.restart();
    await page.locator('#status[data-status=open]').waitFor();
    await page.locator('#voice option').nth(1).waitFor({ state: 'attached' });
    assert.equal(await page.locator('#expressivity .value').textContent(), '0.25');
    await button(page, 'Say').click();
    const [speech] = await sent();
    assert.deepEqual([speech.say, speech.voice, speech.expressivity], ['Keep "this".', voice, 0.25]);
  });

  it('speaks a chosen sound file, and names a dropped file that is none', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    const file = scratch(context, 'hi.wav');
    run(['render', '--wav', file, '--duration', '0.6', '-'], '{"type":"speech","say":"Hi."}');
    const watcher = await daemon.connect();
    await watcher.ask({ type: 'subscribe', events: true });
    await page.locator('#audio-file').setInputFiles(file);
    const seen = await watcher.until(({ sync }) => sync === 'end');
    assert.ok(seen.some(({ weights }) => weights?.jawOpen > 0.05));
    await page.getByText('Said hi.wav').waitFor();

    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['words'], '<b>.mp3'));
      return transfer;
    });
    await page.dispatchEvent('#stage', 'drop', { dataTransfer });
    await page.locator('#caption[data-tone=error]').getByText('(<b>.mp3)').waitFor();

    await choose(page, 'a.m4a', Buffer.from('words'));
    await page.getByText('a.m4a is not audio').waitFor();
    // The browser goes by a file's content, so it can decode this one.
    await choose(page, 'hi.m4a', readFileSync(file));
    await page.getByText('Said hi.m4a').waitFor();
  });

  it("offers the daemon's voices, and speaks in the one that is picked", patient, async (context) => {
    const { daemon, page, sent } = await openViewer(context);
    const { voices } = await (await daemon.connect()).ask({ type: 'list' });
    const names = voices.map(({ name }) => name);
    const picker = page.getByLabel('Voice', { exact: true });
    await picker.selectOption(names.at(-1));
    const offered = await picker.evaluate(({ options }) => [...options].map(({ value }) => value));
    assert.deepEqual(offered, ['', ...names]);
    await say(page, 'Hi.');
    await page.getByText('Said “Hi.”').waitFor();
    assert.equal((await sent())[0].voice, names.at(-1));
  });

  it('says sentences in a row, as lively as the dial is set', patient, async (context) => {
    const { page, sent } = await openViewer(context);
    await page.getByLabel('What to say').fill('One.');
    await button(page, 'Say').click();
    await page.getByRole('slider', { name: 'Expressivity' }).fill('0');
    assert.equal(await page.locator('#expressivity .value').textContent(), '0.00');
    await page.getByLabel('What to say').fill('Two.');
    await button(page, 'Say').click();
    await page.getByText('Said “Two.”').waitFor();
    const said = (await sent()).map(({ composition, expressivity }) => [composition, expressivity]);
    assert.deepEqual(said, [['CONTINUE', 0.7], ['CONTINUE', 0]]);
  });
});

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { run, scratch } from '../e2e/support.js';
import { patient, withoutWebGl } from './support.js';
import { button, useViewer } from './viewer-support.js';

describe('the talk box', () => {
  const openViewer = useViewer();

  it('says a sentence, and shows the word at which it was interrupted', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    const watcher = await daemon.connect();
    await watcher.ask({ type: 'subscribe', events: true, fps: 1 });
    await page.getByLabel('Listening').check();
    assert.deepEqual((await watcher.first(({ type }) => type === 'accepted')).warnings, []);
    await page.getByLabel('What to say').fill(`Well, ${'this goes on and on. '.repeat(40)}`);
    await page.keyboard.press('Enter');
    await watcher.first(({ sync }) => sync === 'line:this');
    await button(page, 'Interrupt').click();
    const { word, heard } = await watcher.first(({ interrupted }) => interrupted);
    assert.equal(await page.locator('#caption strong').textContent(), word);
    assert.ok((await page.locator('#caption').textContent()).includes(heard));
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

    const choose = (name, buffer) =>
      page.locator('#audio-file').setInputFiles({ name, mimeType: 'audio/mp4', buffer });
    await choose('a.m4a', Buffer.from('words'));
    await page.getByText('a.m4a is not audio').waitFor();
    // The browser goes by a file's content, so it can decode this one.
    await choose('hi.m4a', readFileSync(file));
    await page.getByText('Said hi.m4a').waitFor();
  });

  it("offers the daemon's voices, and speaks in the one that is picked", patient, async (context) => {
    const sent = [];
    const record = (socket) => socket.on('framesent', ({ payload }) => sent.push(JSON.parse(payload)));
    const prepare = (blank) => withoutWebGl(blank.on('websocket', record));
    const { daemon, page } = await openViewer(context, { prepare });
    const { voices } = await (await daemon.connect()).ask({ type: 'list' });
    const names = voices.map(({ name }) => name);
    const picker = page.getByLabel('Voice', { exact: true });
    await picker.selectOption(names.at(-1));
    const offered = await picker.evaluate(({ options }) => [...options].map(({ value }) => value));
    assert.deepEqual(offered, ['', ...names]);
    await page.getByLabel('What to say').fill('Hi.');
    await page.keyboard.press('Enter');
    await page.getByText('Said “Hi.”').waitFor();
    assert.equal(sent.find(({ data }) => data?.[0].say).data[0].voice, names.at(-1));
  });

  it('says sentences in a row, as lively as the dial is set', patient, async (context) => {
    const sent = [];
    const note = ({ payload }) => sent.push(JSON.parse(payload));
    const prepare = (blank) => withoutWebGl(blank.on('websocket', (socket) => socket.on('framesent', note)));
    const { page } = await openViewer(context, { prepare });
    await page.getByLabel('What to say').fill('One.');
    await button(page, 'Say').click();
    await page.getByRole('slider', { name: 'Expressivity' }).fill('0');
    assert.equal(await page.locator('#expressivity .value').textContent(), '0.00');
    await page.getByLabel('What to say').fill('Two.');
    await button(page, 'Say').click();
    await page.getByText('Said “Two.”').waitFor();
    const said = sent.flatMap(({ composition, data }) => (data ? [[composition, data[0].expressivity]] : []));
    assert.deepEqual(said, [['CONTINUE', 0.7], ['CONTINUE', 0]]);
  });
});

import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { describe, it } from 'node:test';
import { run, schemas, scratch } from '../e2e/support.js';
import * as support from './support.js';

const { avatarPath, difference, inProject, capture, captureUntil, patient, serveStill } = support;
const { withoutWebGl } = support;
const HOUR = 3600;
const blink = (id, composition) => JSON.stringify({ id, composition, data: [{ type: 'blink', end: HOUR }] });

const button = (page, name) => page.getByRole('button', { name, exact: true });
const loaded = (page, avatar) =>
  page.locator('#notice[hidden]', { hasText: avatar }).waitFor({ state: 'attached' });

async function send(page, text) {
  await page.locator('#message').fill(text);
  await page.keyboard.press('Control+Enter');
}

describe('the viewer', () => {
  const open = support.useBrowser();

  async function openViewer(context, { flags, query = '', prepare = withoutWebGl, ...options } = {}) {
    const daemon = await serveStill(context, flags);
    const page = await open(context, daemon, `/${query}`, { prepare, reducedMotion: 'reduce', ...options });
    await page.locator('#avatar option').first().waitFor({ state: 'attached' });
    return { daemon, page };
  }

  it('says when there is no WebGL, and plays every example without a complaint', patient, async (context) => {
    const { page } = await openViewer(context);
    await page.getByText('WebGL is not available').waitFor();
    const examples = await page.locator('#examples button').all();
    const files = readdirSync(inProject('examples')).filter((name) => /\.jsonl?$/.test(name));
    assert.equal(examples.length, files.length);
    for (const example of examples) {
      await example.click();
      await page.locator('#issues .accepted').waitFor();
      assert.equal(await page.locator('#issues :is(.error, .warning)').count(), 0);
    }
  });

  it('plays XML from the editor, a document at a time, and marks its faults', patient, async (context) => {
    const { page } = await openViewer(context);
    const first = '<?xml version="1.0"?>\n<bml id="one"><!-- <wait> -->\n  <locomotion id="l"/>\n</bml>';
    await send(page, `${first}\n<bml id="two"><head id="h" lexeme="NOD"/></bml>`);
    await page.getByText('Accepted two').waitFor();
    assert.match(await page.locator('#issues .warning').innerText(), /does not walk/);
    assert.deepEqual(await page.locator('mark.warning').allInnerTexts(), ['<locomotion']);
  });

  it('has every name in the palette, and plays one from the keyboard', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    const { face, gesture, lexemeEntry } = schemas.behaviours.definitions;
    const { handshape, locationBodyArm } = gesture.properties;
    const lists = { Face: lexemeEntry.anyOf[0], Hand: handshape, Location: locationBodyArm };
    const Emotion = { enum: [...face.properties.emotion.enum, 'SNEEZING', 'DANCING'] };
    const Gesture = { enum: (await (await daemon.post('{"type":"list"}')).json()).gestures };
    await page.locator('#chips').getByText('Thumbs up').waitFor();
    for (const [subject, list] of Object.entries({ ...lists, Gesture, Emotion })) {
      await page.locator('#subjects').getByLabel(subject).check();
      assert.equal(await page.locator('#chips button').count(), list.enum.length);
    }
    for (const key of ['Tab', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    await page.getByText('Accepted SURPRISE').waitFor();
    assert.equal(JSON.parse(await page.inputValue('#message')).data[0].emotion, 'SURPRISE');

    await page.locator('#message').fill('my own words');
    await button(page, 'Anger').click();
    await page.locator('#blocks').getByText('ANGER').waitFor({ state: 'attached' });
    assert.equal(await page.inputValue('#message'), 'my own words');
  });

  it('marks errors and warnings where they are in the text', patient, async (context) => {
    const { page } = await openViewer(context);
    const cases = [
      ['[{"type":"blink"},\n {"type":"head", "Lexeme": "NOX"}]', 'warning', '"Lexeme": "NOX"', 2],
      ['{"type":"blink","id":"],{", "a/b~":[1]}', 'warning', '"a/b~":[1]', 1],
      ['[{"type":"blink"},{"type":"speech"}]', 'warning', '{"type":"speech"}', 1],
      ['[]\n\n{"composition":"APEND","data":[]}', 'error', '"composition":"APEND"', 3],
      ['[]\n{\n"id":"😀😀😀😀", oops, "data":[]}', 'error', 'oops', 3],
      ['{"type":"stop", "id":"nothing"}', 'error', '"id":"nothing"', 1],
    ];
    for (const [text, severity, marked, line] of cases) {
      await send(page, text);
      assert.equal(await page.locator(`mark.${severity}`).textContent(), marked);
      await button(page, `Line ${line}`).click();
      assert.equal(await page.evaluate(() => getSelection().toString()), marked);
    }
  });

  it('sends each message at its "at"', patient, async (context) => {
    const { daemon, page } = await openViewer(context, {
      prepare: (blank) => Promise.all([withoutWebGl(blank), blank.clock.install()]),
    });
    await send(page, `${blink('first')} {"at":1000,"id":"second","data":[]} ${blink('third')}`);
    await page.getByText('Accepted first').waitFor();
    await daemon.post(blink('between'));
    await page.clock.fastForward(1000_000);
    await page.locator('#blocks').getByText('third').waitFor({ state: 'attached' });
    const order = await page.locator('#blocks li').allTextContents();
    assert.deepEqual(order, ['first', 'between', 'second', 'third']);
  });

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

  it('pauses and resumes from the editor, and redraws the block', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    const audio = Buffer.alloc(2 * 8000 * 60).toString('base64');
    await (await daemon.connect()).ask({ type: 'speech', sampleRate: 8000, audio });
    const width = await page.locator('#blocks li').evaluate((bar) => bar.offsetWidth);
    await send(page, '{"type":"pause"}\n{"type":"resume","at":0.5}');
    await page.waitForFunction((old) => document.querySelector('#blocks li').offsetWidth > old + 10, width);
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

  it('keeps markup in ids, names and errors as text', patient, async (context) => {
    const markup = '<img src=x class=injected>';
    const { page } = await openViewer(context, { query: `?character=${encodeURIComponent(markup)}` });
    await send(page, JSON.stringify({ id: markup, data: [{ type: 'blink', end: HOUR, [markup]: 1 }] }));
    for (const place of ['#blocks', '#issues .warning', '#issues .accepted', 'mark', '#character']) {
      await page.locator(place, { hasText: markup }).waitFor({ state: 'attached' });
    }
    assert.equal(await page.locator('.injected').count(), 0);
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

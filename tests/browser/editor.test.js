import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { describe, it } from 'node:test';
import { schemas } from '../e2e/support.js';
import { inProject, patient, withoutWebGl } from './support.js';
import { HOUR, blink, button, send, useViewer } from './viewer-support.js';

describe('the editor', () => {
  const openViewer = useViewer();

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

  it('pauses and resumes from the editor, and redraws the block', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    const audio = Buffer.alloc(2 * 8000 * 60).toString('base64');
    await (await daemon.connect()).ask({ type: 'speech', sampleRate: 8000, audio });
    const width = await page.locator('#blocks li').evaluate((bar) => bar.offsetWidth);
    await send(page, '{"type":"pause"}\n{"type":"resume","at":0.5}');
    await page.waitForFunction((old) => document.querySelector('#blocks li').offsetWidth > old + 10, width);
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
});

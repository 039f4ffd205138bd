import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { describe, it } from 'node:test';
import { schemas } from '../e2e/support.js';
import { inProject, patient, withoutWebGl } from './support.js';
import { HOUR, blink, button, send, textOf, useViewer, write } from './viewer-support.js';

/** What is underlined, once something is. */
async function marked(page, severity) {
  const marks = page.locator(`.cm-lintRange-${severity}`);
  await marks.first().waitFor();
  return marks.allTextContents();
}

/** Returns a function that gives the ids of the blocks that the daemon has accepted since. */
async function watchBlocks(daemon) {
  const watcher = await daemon.connect();
  await watcher.ask({ type: 'subscribe', events: true, fps: 1 });
  return async () => (await watcher.drain()).filter(({ type }) => type === 'accepted').map(({ id }) => id);
}

const withClock = (page) => Promise.all([withoutWebGl(page), page.clock.install()]);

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
    assert.deepEqual(await marked(page, 'warning'), ['<locomotion']);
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
    assert.equal(JSON.parse(await textOf(page)).data[0].emotion, 'SURPRISE');

    await write(page, 'my own words');
    await button(page, 'Anger').click();
    await page.locator('#blocks').getByText('ANGER').waitFor({ state: 'attached' });
    assert.equal(await textOf(page), 'my own words');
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
      ['[]\n{"type":"target","name":"a","position":[0,1,1],"size":1}', 'warning', '"size":1', 2],
      ['[]\n{"data":[{"type":"blink"}]\n[]\n[]', 'error', ']', 2],
      ['[]\n<bml id="x">\n<head id="h" lexeme="NOD"></bml>', 'error', '</bml', 3],
    ];
    for (const [text, severity, part, line] of cases) {
      await send(page, text);
      assert.equal((await marked(page, severity)).join(''), part);
      await button(page, `Line ${line}`).click();
      assert.equal(await page.evaluate(() => getSelection().toString()), part);
    }
  });

  it('plays nothing of a script that has an error in any message', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    const accepted = await watchBlocks(daemon);
    const faults = [
      ['{"type":"blink"\n[]', /a } is missing/],
      ['{"at":500,"composition":"APEND","data":[]}', /unknown composition/],
      ['{"type":"gaze","target":"door"}', /unknown target/],
      ['{"type":"avatar","name":"nobody"}', /no avatar/],
      ['{"type":"stop","idd":"good"}', /idd/],
      ['{"type":"stop","at":01}', /such as 01/],
      ['<bml id="x">', /not closed/],
    ];
    for (const [fault, cause] of faults) {
      await send(page, `${blink('good')}\n${fault}`);
      await page.getByText('Nothing was played').waitFor();
      assert.match(await page.locator('#issues .error').innerText(), cause);
    }
    assert.deepEqual(await accepted(), []);
  });

  it('sends JSON and XML in the order of "at", whatever the palette plays', patient, async (context) => {
    const { daemon, page } = await openViewer(context, { prepare: withClock });
    const accepted = await watchBlocks(daemon);
    const late = '{"AT":"1000","id":"third","data":[]}<bml id="fourth"/>';
    await send(page, `<bml id="first"/> ${late} {"at":0,"id":"second","data":[]}`);
    await page.getByText('Accepted second').waitFor();
    await page.getByText('2 more to send').waitFor();
    await button(page, 'Wave').click();
    await page.getByText('Accepted WAVE').waitFor();
    await page.clock.fastForward(1000_000);
    await page.getByText('Accepted fourth').waitFor();
    assert.deepEqual(await accepted(), ['first', 'second', 'WAVE', 'third', 'fourth']);
    assert.equal(await page.locator('#issues .warning').count(), 0);
  });

  it('drops the rest of a script at Stop, and when it is sent again', patient, async (context) => {
    const { daemon, page } = await openViewer(context, { prepare: withClock });
    const accepted = await watchBlocks(daemon);
    for (const id of ['one', 'two']) {
      await send(page, `${blink(id)} {"at":1000,"id":"late","data":[]}`);
      await page.getByText(`Accepted ${id}`).waitFor();
      assert.equal(await page.locator('#waiting').textContent(), '1 more to send');
    }
    await page.locator('#stop').click();
    await page.clock.fastForward(1000_000);
    await send(page, blink('last'));
    await page.getByText('Accepted last').waitFor();
    assert.deepEqual(await accepted(), ['one', 'two', 'last']);
  });

  it("completes keys, names and the daemon's gestures, and checks as you type", patient, async (context) => {
    const { page } = await openViewer(context);
    await write(page, '{');
    const steps = { ty: 'type', gest: 'gesture', ', "lex': 'lexeme', thumbs_u: 'THUMBS_UP' };
    for (const [typed, choice] of Object.entries(steps)) {
      await page.keyboard.type(typed);
      const option = page.getByRole('listbox').getByRole('option', { name: choice, exact: true });
      if (choice === 'lexeme') await page.getByText('A gesture of the library').waitFor();
      await option.click();
    }
    assert.equal(await textOf(page), '{"type": "gesture", "lexeme": "THUMBS_UP"');
    await page.getByText('a } is missing').waitFor();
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
    for (const place of ['#blocks', '#issues .warning', '#issues .accepted', '#scripts', '#character']) {
      await page.locator(place, { hasText: markup }).waitFor({ state: 'attached' });
    }
    assert.equal(await page.locator('.injected').count(), 0);
  });
});

// The 2D faces, in users' pages and in the viewer. None of this needs WebGL.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import * as support from './support.js';

const { inProject, capture, captureUntil, patient, recordSent, serveStill, withoutWebGl } = support;
const read = (path) => readFileSync(inProject(path), 'utf8');
const WITH_LAMP = ['--face', inProject('tests/browser/faces/lamp.json')];
const HAPPY = JSON.stringify({ type: 'faceEmotion', emotion: 'HAPPINESS', shift: true, end: 0.01 });
const LOOK_SIDE_PIXELS = 64;
const viewport = { width: 400, height: 400 };

const seen = (page, id) => page.locator(`#${id}`).waitFor();
const picture = (face) => `[aria-label="The ${face} face"]`;

/** Red, green and blue at a place in a capture, given in hundredths of its side. */
function colourAt({ colours }, x, y) {
  const [column, row] = [x, y].map((hundredths) => Math.floor((hundredths * LOOK_SIDE_PIXELS) / 100));
  const start = 4 * (row * LOOK_SIDE_PIXELS + column);
  return colours.slice(start, start + 3).join();
}

/** Adds a face to the page, as `window.face`, and gives the first thing that it reports. */
function addFace(page, name) {
  return page.evaluate(async (faceName) => {
    const { connect, showFace } = await import('/bmld.js');
    const box = document.body.appendChild(document.createElement('div'));
    box.style.width = box.style.height = '100px';
    window.character = connect(location.origin, { fps: 0 });
    window.face = showFace(window.character, box, faceName);
    return new Promise((resolve) => {
      window.face.on('error', ({ code, message }) => resolve(`${code}: ${message}`));
      window.face.on('ready', () => setTimeout(resolve, 0, 'ready'));
    });
  }, name);
}

/** Every frame that a part of a definition names, as the art's ids. */
function framesIn(value, layers = [], isFrame = false) {
  if (typeof value !== 'object') return isFrame ? layers.map((layer) => `${layer}-${value}`) : [];
  if (isFrame && !Array.isArray(value)) {
    return framesIn(value.oneOf ?? value.steps.map(([, frame]) => frame), layers, true);
  }
  const inner = value.layers ? [value.layers].flat() : layers;
  return Object.entries(value).flatMap(([key, part]) => framesIn(part, inner, isFrame || key === 'frame'));
}

describe('2D faces', () => {
  const open = support.useBrowser();

  it('the art has a picture of its own for every frame in the definitions', patient, async (context) => {
    const page = await open(context, await serveStill(context), '/face.html');
    for (const [face, count] of Object.entries({ emoji: 30, pig: 10 })) {
      const { layers, rules, overrides } = JSON.parse(read(`faces/${face}.json`));
      const ids = [...new Set(framesIn([rules, overrides]))];
      assert.equal(ids.length, count);
      const wanted = [...layers.map(({ name }) => `#${name}`), ...ids.map((id) => `#${id}`)];
      await page.setContent(read(`faces/${face}.svg`).replaceAll('display="none"', ''));
      const widths = await page.evaluate(
        (selectors) => selectors.map((selector) => document.querySelector(selector)?.getBBox().width),
        wanted,
      );
      assert.deepEqual(wanted.filter((_, index) => !(widths[index] > 0)), []);
    }
  });

  it('the slider makes the avatar and every face happy, sad and neutral', patient, async (context) => {
    let sent;
    const prepare = (blank) => withoutWebGl(blank).then(async () => (sent = await recordSent(blank)));
    const page = await open(context, await serveStill(context, WITH_LAMP), '/', { prepare });
    const slider = page.getByRole('slider', { name: 'Mood' });
    const weight = (name) => page.locator('#meters li:not(.idle)', { hasText: name }).first();
    await seen(page, 'mouth-11');
    await slider.evaluate((input) => {
      for (input.value = 55; input.value < 100; input.dispatchEvent(new Event('input'))) input.stepUp();
    });
    await Promise.all(['mouth-1', 'leftEye-4', 'bulb-on'].map((id) => seen(page, id)));
    await Promise.all([seen(page, 'eyes-normal'), weight('mouthSmile').waitFor()]);
    const shifts = (await sent()).filter((message) => JSON.stringify(message).includes('HAPPINESS'));
    assert.equal(shifts.length, 2, 'only the ends of a drag');
    await slider.fill('0');
    await Promise.all(['mouth-18', 'eyes-sad', 'mouth-surprised'].map((id) => seen(page, id)));
    await weight('mouthFrown').waitFor();
    assert.ok(!(await page.locator('#mouth-1').isVisible()));
    await slider.fill('62');
    await seen(page, 'mouth-8');

    const { width, height } = await slider.boundingBox();
    await slider.click({ position: { x: width * 0.515, y: height / 2 } });
    assert.equal(await slider.inputValue(), '50', 'near the middle is the middle');
    await seen(page, 'mouth-11');
    await slider.press('ArrowRight');
    assert.equal(await slider.inputValue(), '51', 'but keys can leave it');
    assert.equal(await page.locator('#blocks li').count(), 0);

    await page.locator('#subjects').getByLabel('Emotion').check();
    await page.getByRole('button', { name: 'Sneezing' }).click();
    await page.getByText('Accepted SNEEZING').waitFor();
  });

  it('a kiosk is filled by one face, without three.js, and outlives the daemon', patient, async (context) => {
    const daemon = await serveStill(context);
    const page = await open(context, daemon, '/?bare&face=pig&character=ann', { viewport });
    const { opaqueShare } = await seen(page, 'eyes').then(() => capture(page, picture('pig')));
    assert.ok(opaqueShare > 0.5 && opaqueShare < 0.8, `${opaqueShare} is opaque`);
    assert.deepEqual(await page.locator(picture('pig')).boundingBox(), { x: 0, y: 0, ...viewport });
    assert.equal(await page.evaluate(() => window.__THREE__), undefined);
    await daemon.quit();
    const second = await daemon.restart();
    await second.post('{"type":"animation","name":"SNEEZING","end":3600}', '/characters/ann');
    await seen(page, 'eyes-surprised');
    assert.equal(await page.locator(picture('pig')).count(), 1);
  });

  it("a drawing program's art moves as defined, under the viewer's CSP", patient, async (context) => {
    const daemon = await serveStill(context, WITH_LAMP);
    const page = await open(context, daemon, '/?bare&face=emoji', { viewport });
    await seen(page, 'face');
    await page.locator('#app').evaluate((app) => (app.style.cssText = 'height: 0; opacity: 0'));
    assert.equal(await addFace(page, 'lamp'), 'ready');
    const [black, blue, green] = ['0,0,0', '0,0,153', '0,153,0'];
    const resting = await capture(page, picture('lamp'));
    assert.deepEqual([colourAt(resting, 20, 20), colourAt(resting, 35, 20)], [blue, black]);

    // The bulb is stretched to x 20 to 60, and then its arm turns that into y.
    await daemon.post(HAPPY);
    const happy = await captureUntil(page, picture('lamp'), (now) => colourAt(now, 80, 57) === green);
    const places = [[80, 23], [80, 17], [80, 63], [67, 40], [20, 20]];
    assert.deepEqual(places.map((place) => colourAt(happy, ...place)), [green, black, black, black, black]);

    await page.evaluate(() => window.character.close());
    assert.equal(await page.locator(picture('lamp')).count(), 0);
  });

  it('art runs nothing, fetches nothing and leaves the page alone', patient, async (context) => {
    const page = await open(context, await serveStill(context, WITH_LAMP), '/face.html');
    const fetched = [];
    page.on('request', (request) => fetched.push(request.url()));
    const body = read('tests/browser/faces/unruly.svg');
    await page.route('**/lamp.svg', (route) => route.fulfill({ body }));
    assert.equal(await addFace(page, 'lamp'), 'ready');
    assert.equal(colourAt(await capture(page, picture('lamp')), 50, 50), '0,255,0');
    await page.locator(picture('lamp')).click();
    await page.getByRole('button', { name: 'Sneeze' }).click();
    await seen(page, 'eyes-surprised');
    assert.deepEqual(fetched.filter((url) => url.includes('leak')), []);
  });

  it('what is missing is named', patient, async (context) => {
    const page = await open(context, await serveStill(context, WITH_LAMP), '/face.html');
    assert.match(await addFace(page, 'pog'), /^refused: \/face: .*pog/);
    const lamp = read('tests/browser/faces/lamp.svg');
    const cases = [
      [{ status: 404 }, /^art: .*"lamp" could not be fetched from .*lamp\.svg: status 404/],
      [{ body: lamp.replace('</g>', '') }, /"lamp" is not well-formed SVG/],
      [{ body: lamp.replace('"arm"', '"leg"') }, /no element with the id "arm"/],
      [{ body: lamp.replace('"bulb-on"', '"bulb-lit"') }, /no element with the id "bulb-on"/],
    ];
    for (const [response, complaint] of cases) {
      await page.route('**/lamp.svg', (route) => route.fulfill(response));
      assert.match(await addFace(page, 'lamp'), complaint);
    }
  });
});

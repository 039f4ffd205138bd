// Pages of other sites, as a real browser sends them. Every name under .test leads to loopback.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { after, before, describe, it } from 'node:test';
import { launchChromium } from '../../web/tools/chromium.js';
import { patient, serveStill } from './support.js';

/** What a page can do with the daemon at `origin`. */
async function attempt(origin) {
  const socket = new WebSocket(origin.replace('http', 'ws'));
  const opens = await new Promise((resolve) => {
    socket.onopen = socket.onerror = ({ type }) => resolve(type === 'open');
  });
  const read = (path, options) => fetch(origin + path, options).then(({ ok }) => ok, () => false);
  const post = { method: 'POST', body: '[]' };
  await read('/characters/blind', { ...post, mode: 'no-cors' });
  const posts = await read('/', { ...post, headers: { 'Content-Type': 'application/json' } });
  return { opens, posts, reads: await read('/faces/pig.svg') };
}

describe('other sites', () => {
  const site = createServer((_, response) => response.setHeader('Content-Type', 'text/html').end('<body>'));
  const siteOf = (name) => `http://${name}.test:${site.address().port}`;
  let page;
  before(async () => {
    await once(site.listen(0, '127.0.0.1'), 'listening');
    page = await (await launchChromium(['--host-resolver-rules=MAP *.test 127.0.0.1'])).newPage();
  });
  after(() => page.context().browser().close().then(() => site.close()));

  it('only one that is allowed can drive, read or frame the daemon', patient, async (context) => {
    const daemon = await serveStill(context, ['--allow-origin', siteOf('friend')]);
    for (const [name, can] of [['stranger', false], ['friend', true]]) {
      await page.goto(siteOf(name));
      assert.deepEqual(await page.evaluate(attempt, daemon.origin), { opens: can, posts: can, reads: can });
      const { characters } = await (await daemon.post('{"type":"list"}')).json();
      assert.equal(characters.some((character) => character.name === 'blind'), can);
      await page.setContent(`<iframe src="${daemon.origin}/face.html"></iframe>`);
      assert.equal(page.frames()[1].url().startsWith(daemon.origin), can);
    }
    const rebound = await page.goto(`http://stranger.test:${daemon.port}/`);
    assert.equal(rebound.status(), 403);
  });
});

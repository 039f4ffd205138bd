// The viewer's mood, state and avatar: across reloads, tabs, lost connections and restarts.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { avatarPath, patient, serveStill, useBrowser, withoutWebGl } from './support.js';

// Nothing here looks at frames, and several pages draw them.
const FLAGS = ['--fps', '2', '--avatar', avatarPath('bare.vrm'), '--avatar', avatarPath('turned.vrm')];

/** Waits for the page's controls to show these. */
const shows = (page, ...wanted) =>
  page.waitForFunction((values) => {
    const controls = ['#avatar', '#mood input', '#states :checked'];
    return controls.every((control, index) => document.querySelector(control)?.value === `${values[index]}`);
  }, wanted);

async function settingsOf(daemon) {
  const client = await daemon.connect();
  client.send({ type: 'subscribe', fps: 1, settings: true });
  return client.first(({ type }) => type === 'settings');
}

/** The same three, as the daemon has them. */
const actual = (daemon) => settingsOf(daemon).then(({ avatar, mood, state }) => [avatar, mood, state]);

/** Waits until the page has caught up with the daemon's character, and has put back all that it will. */
async function settled(page, daemon) {
  const { created } = await settingsOf(daemon);
  await page.waitForFunction(
    (time) => JSON.parse(localStorage.getItem('bmld.choices.1:default'))?.created === time,
    created,
  );
}

/** Lets a test cut the page's sockets, and keep new ones from opening. */
const withCuttableSockets = (page) =>
  page.addInitScript(() => {
    const sockets = [];
    let isCut = false;
    window.WebSocket = class extends WebSocket {
      constructor(url) {
        sockets.push(super(url));
        if (isCut) this.close();
      }
    };
    window.cut = (wanted) => (isCut = wanted) && sockets.forEach((socket) => socket.close());
  });

describe("the user's choices", () => {
  const open = useBrowser();
  const prepare = (page) => Promise.all([withoutWebGl(page), withCuttableSockets(page)]);
  const openViewer = (context, daemon, query = '') => open(context, daemon, `/${query}`, { prepare });
  const cut = (page, isCut) => page.evaluate((wanted) => void window.cut(wanted), isCut);

  async function choose(page, mood, state) {
    await page.locator('#mood input').fill(`${mood}`);
    await page.locator('#states').getByLabel(state).click();
  }

  it('are shown in every tab, and a reloaded link undoes none', patient, async (context) => {
    const daemon = await serveStill(context, FLAGS);
    const linked = await openViewer(context, daemon, '?avatar=turned');
    await shows(linked, 'turned', 50, 'idle');
    const other = await openViewer(context, daemon);
    await other.selectOption('#avatar', 'builtin');
    await choose(other, 81, 'Listening');
    await shows(linked, 'builtin', 81, 'listening');
    await linked.reload();
    await shows(linked, 'builtin', 81, 'listening');
    await daemon.post('[{"type":"faceShift","valaro":[-0.6,0]},{"type":"state","state":"thinking"}]');
    await Promise.all([linked, other].map((page) => shows(page, 'builtin', 20, 'thinking')));
  });

  it('come back after a restart, whichever of two browsers is first', patient, async (context) => {
    let daemon = await serveStill(context, FLAGS);
    const pages = [await openViewer(context, daemon), await openViewer(context, daemon)];
    const [dresser, director] = pages;
    await dresser.selectOption('#avatar', 'turned');
    await choose(dresser, 10, 'Thinking');
    await shows(director, 'turned', 10, 'thinking');
    await director.locator('#mood input').fill('90');
    for (const order of [[dresser, director], [director, dresser]]) {
      await Promise.all(pages.map((page) => shows(page, 'turned', 90, 'thinking')));
      await Promise.all(pages.map((page) => cut(page, true)));
      await daemon.quit();
      daemon = await daemon.restart();
      await cut(order[0], false);
      await settled(order[0], daemon);
      await order[1].reload();
      await settled(order[1], daemon);
      assert.deepEqual(await actual(daemon), ['turned', 90, 'thinking']);
    }
  });

  it("give way to others' after a lost connection or a restart", patient, async (context) => {
    const daemon = await serveStill(context, FLAGS);
    const page = await openViewer(context, daemon);
    const remembered = () =>
      page.waitForFunction(() => /"seen":{[^}]*90[^}]*thinking/.test(localStorage['bmld.choices.1:default']));
    await page.selectOption('#avatar', 'turned');
    await choose(page, 90, 'Thinking');
    await remembered();
    await cut(page, true);
    await daemon.post('{"type":"avatar","name":"bare"}');
    await cut(page, false);
    await shows(page, 'bare', 50, 'idle');

    await page.selectOption('#avatar', 'turned');
    await choose(page, 90, 'Thinking');
    await remembered();
    await cut(page, true);
    await daemon.quit();
    const second = await daemon.restart();
    await second.post('{"type":"faceShift","valaro":[-0.6,0],"end":0.1}');
    await cut(page, false);
    await settled(page, second);
    assert.deepEqual(await actual(second), ['turned', 20, 'thinking']);
  });
});

// The editor never loses what was typed.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { patient, withoutWebGl } from './support.js';
import { button, textOf, useViewer, write } from './viewer-support.js';

const script = (id) => `{"id":"${id}", "data": [ not finished`;
const tabsOf = (page) => page.locator('#scripts button:first-child').allTextContents();

async function shown(page) {
  await page.locator('#message').waitFor();
  return textOf(page);
}

describe("the editor's drafts", () => {
  const openViewer = useViewer();

  it('outlast an example, another character, a restart and a reload', patient, async (context) => {
    const { daemon, page } = await openViewer(context);
    await write(page, script('mine'));
    await page.locator('#examples').getByText('Clap').click();
    await page.getByText('Accepted clap').waitFor();
    assert.equal(await shown(page), script('mine'));

    await button(page, 'Example: Clap').click();
    assert.match(await shown(page), /"id": "clap"/);
    await write(page, script('other'));
    await button(page, 'mine').click();
    await page.locator('#message').press('Control+z');
    assert.notEqual(await shown(page), script('mine'));
    await page.keyboard.press('Control+y');

    await daemon.quit();
    await daemon.restart();
    await page.reload();
    assert.equal(await shown(page), script('mine'));
    await page.goto(`${daemon.origin}/?character=ann`);
    assert.equal(await shown(page), script('mine'));
    assert.deepEqual(await tabsOf(page), ['Example: Hello', 'mine', 'other']);

    page.once('dialog', (dialog) => dialog.accept());
    await button(page, 'Delete this script').click();
    await page.reload();
    assert.equal(await shown(page), script('other'));
    assert.deepEqual(await tabsOf(page), ['Example: Hello', 'other']);
  });

  it('are both kept when a second tab writes over the first', patient, async (context) => {
    const { page } = await openViewer(context);
    await write(page, script('first'));
    const opening = page.waitForEvent('popup');
    await page.evaluate(() => void open('/licences.txt'));
    const second = await opening;
    await withoutWebGl(second);
    await second.goto(page.url());
    assert.equal(await shown(second), script('first'));
    await write(second, script('second'));
    await button(second, 'first').waitFor();
    await Promise.all([page.reload(), second.reload()]);
    assert.deepEqual([await shown(page), await shown(second)], [script('first'), script('second')]);
  });

  const FAULTS = {
    full: () => {
      for (let size = 2 ** 23; size >= 1; size /= 2) {
        try {
          localStorage.setItem(`${Math.random()}`, 'x'.repeat(size));
        } catch {
          // A smaller one may fit.
        }
      }
    },
    forbidden: () => {
      const get = () => {
        throw new DOMException('Access is denied for this document.', 'SecurityError');
      };
      Object.defineProperty(window, 'localStorage', { get });
    },
  };
  for (const [name, fault] of Object.entries(FAULTS)) {
    it(`outlast a reload when storage is ${name}, and say that it is`, patient, async (context) => {
      const prepare = (blank) => Promise.all([withoutWebGl(blank), blank.addInitScript(fault)]);
      const { page } = await openViewer(context, { prepare });
      page.on('dialog', (dialog) => dialog.accept());
      await write(page, script('mine'));
      await page.reload();
      assert.equal(await shown(page), script('mine'));
      await page.getByText('storage is full or turned off').click();
      const [dialog] = await Promise.all([page.waitForEvent('dialog'), page.reload()]);
      assert.equal(dialog.type(), 'beforeunload');
      assert.equal(await shown(page), script('mine'));
    });
  }
});

// What the tests of the viewer's panels share.
import { serveStill, useBrowser, withoutWebGl } from './support.js';

export const HOUR = 3600;
export const blink = (id, composition) =>
  JSON.stringify({ id, composition, data: [{ type: 'blink', end: HOUR }] });

export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const loaded = (page, avatar) =>
  page.locator('#notice[hidden]', { hasText: avatar }).waitFor({ state: 'attached' });

/** The editor's text, or of a long one the part that is in view. */
export const textOf = async (page) => (await page.locator('#message .cm-line').allTextContents()).join('\n');

/** Replaces the editor's text. In Firefox, `fill` does not select inside a shadow root. */
export async function write(page, text) {
  await page.locator('#message').press('Control+a');
  await page.keyboard.press('Delete');
  await page.keyboard.insertText(text);
}

export async function send(page, text) {
  await write(page, text);
  await page.keyboard.press('Control+Enter');
}

/** Starts one browser for a suite. Returns a function that opens the viewer on a new daemon. */
export function useViewer() {
  const open = useBrowser();
  return async (context, { flags, query = '', prepare = withoutWebGl, ...options } = {}) => {
    const daemon = await serveStill(context, flags);
    const page = await open(context, daemon, `/${query}`, { prepare, reducedMotion: 'reduce', ...options });
    await page.locator('#avatar option').first().waitFor({ state: 'attached' });
    return { daemon, page };
  };
}

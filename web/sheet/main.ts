// The sheet command. scripts/sheet bundles it, with page.ts beside it as page.js.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Browser, JSHandle } from 'playwright-core';
import type { Rig } from '../src/index.js';
import { launchChromium } from '../tools/chromium.js';
import { type Options, USAGE, readOptions } from './options.js';
import type { Sheet } from './sheet.js';
import { type Take, take } from './takes.js';

type SheetRenderer = JSHandle<(sheet: Sheet) => string>;

// No server has this address: every request is answered from a file.
const ORIGIN = 'http://sheet.localhost';
const PROGRAM = process.env.BMLD!;

/** The file that the daemon would serve at a path. */
function fileAt(path: string, { avatar }: Options): string {
  const [, inAvatarFolder] = /^\/avatars\/[^/]+\/(.*)/.exec(path) ?? [];
  if (avatar && inAvatarFolder) return join(dirname(avatar), inAvatarFolder);
  if (path === '/page.js') return fileURLToPath(new URL('page.js', import.meta.url));
  return join(dirname(PROGRAM), 'web', basename(path));
}

async function openSheetRenderer(browser: Browser, rig: Rig, options: Options): Promise<SheetRenderer> {
  const page = await browser.newPage();
  await page.route(/^http/, (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === '/') return route.fulfill({ contentType: 'text/html', body: '<!doctype html>' });
    const path = fileAt(decodeURIComponent(pathname), options);
    return route.fulfill(existsSync(path) ? { path } : { status: 404 });
  });
  await page.goto(ORIGIN);
  const opening = `import('/page.js').then((page) => page.openSheetRenderer(${JSON.stringify(rig)}))`;
  return page.evaluateHandle(opening);
}

/** A take's sheets from one view, by file name. */
function layOut({ name, rig, cells, shot }: Take, view: Sheet['view'], options: Options): [string, Sheet][] {
  const { columns, cellPixels } = options;
  const capacity = columns * options.rows;
  const count = Math.ceil(cells.length / capacity);
  return Array.from({ length: count }, (_, index) => {
    const words = [rig.avatar.name, name, view, ...(count > 1 ? [index + 1] : [])];
    const part = cells.slice(index * capacity, (index + 1) * capacity);
    return [
      join(options.output, `${words.join('-')}.png`),
      { title: words.join(' · '), cells: part, shot: options.shot ?? shot, view, columns, cellPixels },
    ];
  });
}

async function drawSheets(options: Options): Promise<void> {
  const takes = options.subjects.map((subject) => take(PROGRAM, options, subject));
  const sheets = takes.flatMap((each) => options.views.flatMap((view) => layOut(each, view, options)));
  mkdirSync(options.output, { recursive: true });
  const browser = await launchChromium();
  try {
    const sheetRenderer = await openSheetRenderer(browser, takes[0].rig, options);
    for (const [file, sheet] of sheets) {
      const url = await sheetRenderer.evaluate((draw, text) => draw(JSON.parse(text)), JSON.stringify(sheet));
      writeFileSync(file, url.split(',')[1], 'base64');
      console.log(file);
    }
  } finally {
    await browser.close();
  }
}

try {
  const options = readOptions(process.argv.slice(2));
  if (options.help) console.log(USAGE);
  else await drawSheets(options);
} catch (error) {
  console.error(`sheet: ${(error as Error).message}`);
  process.exitCode = 1;
}

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

// WebGL in software, so that pictures are the same on any machine, and no background network requests.
const FLAGS = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

/** Starts the headless browser that $CHROMIUM names, or else the `chromium` on the PATH. */
export function launchChromium(/** @type {string[]} */ moreFlags = []) {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error('there is no chromium on the PATH; install it, or set $CHROMIUM');
  return chromium.launch({ executablePath, args: [...FLAGS, ...moreFlags] });
}

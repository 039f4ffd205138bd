// Debian's own Firefox, which Playwright drives over WebDriver BiDi. Even headless, it has no WebGL without
// an X server, and no running audio without a sound server, so each Firefox gets one of each.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { firefox } from 'playwright-core';
import { watch } from '../e2e/support.js';

const PREFERENCES = {
  'network.dns.disabled': true,
  // Playwright cannot set this for a page.
  'ui.prefersReducedMotion': 1,
};

/** Starts $FIREFOX, or else Debian's. Closing it stops the servers too. */
export async function launchFirefox() {
  const folder = mkdtempSync(join(tmpdir(), 'bmld-firefox-'));
  const socket = join(folder, 'pulse.socket');
  // Without `norewinds`, the sink takes up to two seconds to start.
  const modules = ['null-sink norewinds=1', `native-protocol-unix socket=${socket} auth-anonymous=1`];
  const screen = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp']);
  const sound = spawn(
    'pulseaudio',
    ['-n', '--exit-idle-time=-1', '--log-level=info', ...modules.map((each) => `--load=module-${each}`)],
    { env: { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder } },
  );
  const stopServers = async () => {
    const running = [screen, sound].filter((server) => server.kill());
    await Promise.all(running.map((server) => once(server, 'close')));
    rmSync(folder, { recursive: true });
  };
  try {
    const [[display]] = await Promise.all([
      watch(screen.stdout).until(/\d+(?=\n)/),
      watch(sound.stderr).until(/Daemon startup complete/),
    ]);
    const browser = await firefox.launch({
      channel: 'moz-firefox',
      executablePath: process.env.FIREFOX ?? '/usr/bin/firefox-esr',
      firefoxUserPrefs: PREFERENCES,
      env: { ...process.env, DISPLAY: `:${display}`, PULSE_SERVER: `unix:${socket}` },
    });
    return browser.on('disconnected', stopServers);
  } catch (error) {
    await stopServers();
    throw error;
  }
}

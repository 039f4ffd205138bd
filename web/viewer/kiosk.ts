import { playVoice, showFace } from '../src/index.js';
import { join } from './daemon.js';
import { find } from './dom.js';
import { notify, notifyOfStatus } from './notice.js';
import { nameError } from './pickers.js';

/** Fills the window with one 2D face of the named character. */
export function openKiosk(name: string, faceName: string, hasAudio: boolean): void {
  document.documentElement.classList.add('kiosk');
  document.title = `${name} · bmld`;
  notify('name', nameError(name) || undefined);
  const character = join({ character: name, fps: 0 });
  character.on('status', notifyOfStatus);
  if (hasAudio) playVoice(character);
  const face = showFace(character, find('#faces'), faceName);
  face.on('ready', () => notify('face'));
  face.on('error', ({ issues, message }) => notify('face', issues[0]?.message ?? message));
}

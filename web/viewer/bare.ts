// A page for visitors, in a frame or a kiosk: the avatar or one 2D face, and no controls.
import { playVoice, showFace } from '../src/index.js';
import { join } from './daemon.js';
import { find } from './dom.js';
import { notify, notifyOfStatus } from './notice.js';
import { nameError } from './pickers.js';

const query = new URLSearchParams(location.search);
const characterName = query.get('character') || 'default';
const faceName = query.get('face');
const defaultAvatar = query.get('avatar') || undefined;
const character = join({ character: characterName, ...(faceName ? { fps: 0 } : { defaultAvatar }) });

function showFlatFace(name: string): void {
  document.documentElement.classList.add('kiosk');
  const face = showFace(character, find('#faces'), name);
  face.on('ready', () => notify('face'));
  face.on('error', ({ issues, message }) => notify('face', issues[0]?.message ?? message));
}

async function showAvatar(shot: string): Promise<void> {
  // They load three.js, which a 2D face does not need.
  const [{ SceneRenderer }, { Viewport }] =
    await Promise.all([import('../scene/renderer.js'), import('./viewport.js')]);
  const canvas = find<HTMLCanvasElement>('canvas');
  canvas.removeAttribute('tabindex');
  canvas.ariaLabel = 'The avatar';
  try {
    const viewport = new Viewport(new SceneRenderer(canvas), { interactive: false });
    viewport.choose(shot);
    viewport.follow(character);
    const draw = (now: number): void => {
      requestAnimationFrame(draw);
      viewport.update(now);
    };
    requestAnimationFrame(draw);
  } catch {
    notify('graphics', 'Turn on hardware acceleration to see the avatar.');
  }
}

/** Tells whoever sets the page up what is wrong with its address. Visitors are not told of a later loss. */
function showSetupFaults(): void {
  const stopListening = character.on('status', (status) => {
    notifyOfStatus(status);
    if (status === 'open') stopListening();
  });
  character.on('status', (status) => status === 'open' && notify('refusal'));
  // The link's avatar is refused before the first rig comes, if at all.
  character.on('error', (error) => {
    if (character.rig) console.error(error);
    else notify('refusal', error.issues[0].message);
  });
}

document.title = `${characterName} · bmld`;
notify('name', nameError(characterName) || undefined);
showSetupFaults();
if (query.has('audio')) playVoice(character);
if (faceName) showFlatFace(faceName);
else await showAvatar(query.get('shot') ?? '');

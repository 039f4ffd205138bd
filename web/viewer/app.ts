// The viewer with a 3D avatar: every panel, or in bare mode the avatar alone.
import { type Character, type Status, playVoice } from '../src/index.js';
import { SceneRenderer } from '../scene/renderer.js';
import { join } from './daemon.js';
import { find } from './dom.js';
import { Editor } from './editor/editor.js';
import { addExampleButtons } from './examples.js';
import { Faces } from './faces.js';
import { MOOD_BLOCK, MoodSlider } from './mood.js';
import { notify, notifyOfStatus } from './notice.js';
import { Palette } from './palette.js';
import { Pickers, nameError } from './pickers.js';
import { STATE_BLOCK, TalkBox } from './talk/talk.js';
import { Timeline } from './timeline.js';
import { Viewport } from './viewport.js';
import { Weights } from './weights.js';

const STATUS_WORDS: Record<Status, string> = {
  connecting: 'Connecting',
  open: 'Connected',
  reconnecting: 'Reconnecting',
  closed: 'Closed',
};

// The timeline leaves these out: the mood slider sends a great many blocks, and a state has no duration.
const HIDDEN_BLOCKS = [MOOD_BLOCK, STATE_BLOCK];

const query = new URLSearchParams(location.search);
const isBare = query.has('bare');

let character: Character;
const viewport = openViewport();
const faces = new Faces();
const mood = new MoodSlider();
const timeline = new Timeline();
const weights = new Weights();
const pickers = new Pickers(switchCharacter);
const editor = new Editor(() => character);
const talkBox = new TalkBox(() => viewport?.suggest('body'));
const palette = new Palette((text, shot) => {
  viewport?.suggest(shot);
  editor.demonstrate(text);
});

function openViewport(): Viewport | undefined {
  try {
    return new Viewport(new SceneRenderer(find<HTMLCanvasElement>('canvas')));
  } catch {
    notify('graphics', 'Turn on hardware acceleration to see the avatar. Everything else works without it.');
    return undefined;
  }
}

function showStatus(status: Status): void {
  find('#status').textContent = STATUS_WORDS[status];
  find('#status').dataset.status = status;
  notifyOfStatus(status);
  timeline.clear();
}

function watch(name: string, avatar?: string): void {
  character = join({ character: name, avatar, events: !isBare });
  document.title = `${name} · bmld`;
  notify('name', nameError(name) || undefined);
  notify('choice');
  showStatus(character.status);
  character.on('status', showStatus);
  character.on('error', ({ issues }) => notify('choice', issues[0].message));
  character.on('rig', () => weights.clear());
  character.on('block', async (block) => {
    if (!HIDDEN_BLOCKS.includes((await block.accepted).id)) timeline.add(block);
  });
  viewport?.follow(character);
  if (!isBare) for (const panel of [faces, talkBox, palette]) panel.follow(character);
  else if (query.has('audio')) playVoice(character);
  mood.follow(character);
  pickers.follow(character, name);
}

function switchCharacter(name: string): void {
  query.set('character', name);
  query.delete('avatar');
  history.replaceState(null, '', `?${query}${location.hash}`);
  character.close();
  watch(name);
}

function animate(now: number): void {
  requestAnimationFrame(animate);
  viewport?.update(now);
  const pose = isBare ? undefined : character.pose(now);
  if (!pose) return;
  timeline.update(pose.t);
  weights.update(pose);
}

addExampleButtons(editor, () => viewport?.suggest('body'));
viewport?.choose(query.get('shot') ?? '');
watch(query.get('character') || 'default', query.get('avatar') ?? undefined);
requestAnimationFrame(animate);

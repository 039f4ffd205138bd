// The full viewer: the stage and every panel, on one character at a time.
import type { Character, Status } from '../src/index.js';
import { SceneRenderer } from '../scene/renderer.js';
import { showAccess } from './access.js';
import { Choices, RESTORING_BLOCK } from './choices.js';
import { join } from './daemon.js';
import { find, setInAddress } from './dom.js';
import { Editor } from './editor/editor.js';
import { addExampleButtons } from './examples.js';
import { Faces } from './faces.js';
import { MOOD_BLOCK, MoodSlider } from './mood.js';
import { makeNoticesDismissible, notify, notifyOfStatus } from './notice.js';
import { Palette } from './palette.js';
import { Pickers, nameError } from './pickers.js';
import { Shots } from './shots.js';
import { STATE_BLOCK, StateButtons } from './state.js';
import { TalkBox } from './talk/talk.js';
import { Timeline } from './timeline/timeline.js';
import { Viewport } from './viewport.js';
import { Weights } from './weights.js';

const STATUS_WORDS: Record<Status, string> = {
  connecting: 'Connecting',
  open: 'Connected',
  reconnecting: 'Reconnecting',
  closed: 'Closed',
};
const DEFAULT_CHARACTER = 'default';
// These blocks only set something, so the timeline and the framing leave them out.
const SETTING_BLOCKS = [MOOD_BLOCK, STATE_BLOCK, RESTORING_BLOCK];

let character: Character;
let choices: Choices;
const viewport = openViewport();
const shots = new Shots((shot) => viewport?.choose(shot), SETTING_BLOCKS);
const timeline = new Timeline(SETTING_BLOCKS);
const weights = new Weights();
const pickers = new Pickers(switchCharacter);
const editor = new Editor(() => character);
const panels = [
  shots,
  timeline,
  new Faces(),
  new MoodSlider((mood) => choices.note({ mood })),
  new StateButtons((state) => choices.note({ state })),
  new TalkBox(),
  new Palette((text) => editor.demonstrate(text)),
];

function openViewport(): Viewport | undefined {
  try {
    const renderer = new SceneRenderer(find<HTMLCanvasElement>('canvas'));
    return new Viewport(renderer, { moved: () => shots.stopFollowing() });
  } catch {
    notify('graphics', 'Turn on hardware acceleration to see the avatar. Everything else works without it.');
    return undefined;
  }
}

function showStatus(status: Status): void {
  find('#status').textContent = STATUS_WORDS[status];
  find('#status').dataset.status = status;
  notifyOfStatus(status);
}

function watch(name: string, avatar?: string): void {
  character = join({ character: name, avatar, restoreAvatar: false, outlines: true, settings: true });
  choices = new Choices(character, name);
  document.title = `${name} · bmld`;
  showStatus(character.status);
  showAccess(character);
  character.on('status', showStatus);
  character.on('rig', () => {
    weights.clear();
    // A link's avatar is worn once. Left in the address, it would undo later choices at each reload.
    setInAddress('avatar');
  });
  viewport?.follow(character);
  for (const panel of panels) panel.follow(character);
  pickers.follow(character, name);
}

function switchCharacter(name: string): void {
  setInAddress('character', name);
  setInAddress('avatar');
  character.close();
  watch(name);
}

function openAddress(query: URLSearchParams): void {
  const name = query.get('character') || DEFAULT_CHARACTER;
  const fault = nameError(name);
  shots.choose(query.get('shot') ?? '');
  if (!fault) return watch(name, query.get('avatar') || undefined);
  notify('name', `${fault} This is the character “${DEFAULT_CHARACTER}” instead.`);
  setInAddress('character');
  watch(DEFAULT_CHARACTER);
}

function animate(now: number): void {
  requestAnimationFrame(animate);
  viewport?.update(now);
  const pose = character.pose(now);
  if (!pose) return;
  timeline.update(pose.t);
  weights.update(pose);
}

addExampleButtons(editor);
makeNoticesDismissible();
openAddress(new URLSearchParams(location.search));
requestAnimationFrame(animate);

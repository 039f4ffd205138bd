// The half of the sheet command that runs in the browser.
import type { Box3 } from 'three';
import { type Pose, type Rig, bind } from '../src/index.js';
import { type Shot, handShot, measureShots } from '../scene/framing.js';
import { createLoader } from '../scene/loader.js';
import { jointPositions } from '../scene/skeleton.js';
import { SceneRenderer } from '../scene/renderer.js';
import { type Sheet, VIEWS } from './sheet.js';

type Context = CanvasRenderingContext2D;

const GAP_PIXELS = 8;
const TITLE_PIXELS = 36;
const LABEL_PIXELS = 24;
const COLOURS = { background: '#ffffff', backdrop: '#dfe5ec', text: '#1d2530' };

function boxOf(shot: Sheet['shot'], shots: Record<Shot, Box3>, rig: Rig, pose: Pose): Box3 {
  if (shot === 'hand') return handShot(rig, pose);
  if (shot !== 'touch') return shots[shot];
  const joints = jointPositions(rig, pose);
  return joints.rightIndexDistal.y > joints.upperChest.y ? shots.bust : shots.body;
}

function blankSheet({ title, cells, columns, cellPixels }: Sheet): Context {
  const canvas = document.createElement('canvas');
  canvas.width = GAP_PIXELS + Math.min(columns, cells.length) * (cellPixels + GAP_PIXELS);
  canvas.height = TITLE_PIXELS + Math.ceil(cells.length / columns) * (cellPixels + LABEL_PIXELS + GAP_PIXELS);
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  context.fillStyle = COLOURS.background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = COLOURS.text;
  context.textBaseline = 'middle';
  context.font = 'bold 15px sans-serif';
  context.fillText(title, GAP_PIXELS, TITLE_PIXELS / 2);
  context.font = '13px sans-serif';
  context.textAlign = 'center';
  return context;
}

function drawCell(context: Context, sheet: Sheet, index: number, image: HTMLCanvasElement): void {
  const side = sheet.cellPixels;
  const left = GAP_PIXELS + (index % sheet.columns) * (side + GAP_PIXELS);
  const top = TITLE_PIXELS + Math.floor(index / sheet.columns) * (side + LABEL_PIXELS + GAP_PIXELS);
  context.fillStyle = COLOURS.backdrop;
  context.fillRect(left, top, side, side);
  context.drawImage(image, left, top, side, side);
  context.fillStyle = COLOURS.text;
  context.fillText(sheet.cells[index].label, left + side / 2, top + side + LABEL_PIXELS / 2, side);
}

/** Loads the rig's avatar, and returns a function that draws a sheet of it as a PNG data URL. */
export async function openSheetRenderer(rig: Rig): Promise<(sheet: Sheet) => string> {
  const renderer = new SceneRenderer(document.createElement('canvas'));
  const model = await createLoader(renderer.webGl).loadAsync(rig.avatar.url);
  const applyPose = await bind(model, rig);
  renderer.scene.add(model.scene);
  const shots = measureShots(model.scene, rig, applyPose);

  return (sheet) => {
    const context = blankSheet(sheet);
    renderer.resize(sheet.cellPixels, sheet.cellPixels, 1);
    for (const [index, { pose }] of sheet.cells.entries()) {
      const { position, target } = renderer.viewOf(boxOf(sheet.shot, shots, rig, pose), VIEWS[sheet.view]);
      renderer.camera.position.copy(position);
      renderer.camera.lookAt(target);
      applyPose(pose);
      renderer.draw();
      drawCell(context, sheet, index, renderer.webGl.domElement);
    }
    return context.canvas.toDataURL('image/png');
  };
}

// The half of the sheet command that runs in the browser.
import type { Box3 } from 'three';
import { type Pose, type Rig, bind } from '../src/index.js';
import { type Shot, handShot, measureShots } from '../stage/framing.js';
import { createLoader } from '../stage/loader.js';
import { jointPositions } from '../stage/skeleton.js';
import { Stage } from '../stage/stage.js';
import { type Sheet, VIEWS } from './sheet.js';

type Paper = CanvasRenderingContext2D;

const GAP_PIXELS = 8;
const TITLE_PIXELS = 36;
const LABEL_PIXELS = 24;
const COLOURS = { paper: '#ffffff', backdrop: '#dfe5ec', ink: '#1d2530' };

function boxOf(shot: Sheet['shot'], shots: Record<Shot, Box3>, rig: Rig, pose: Pose): Box3 {
  if (shot === 'hand') return handShot(rig, pose);
  if (shot !== 'touch') return shots[shot];
  const joints = jointPositions(rig, pose);
  return joints.rightIndexDistal.y > joints.upperChest.y ? shots.bust : shots.body;
}

function blankSheet({ title, cells, columns, cellPixels }: Sheet): Paper {
  const canvas = document.createElement('canvas');
  canvas.width = GAP_PIXELS + Math.min(columns, cells.length) * (cellPixels + GAP_PIXELS);
  canvas.height = TITLE_PIXELS + Math.ceil(cells.length / columns) * (cellPixels + LABEL_PIXELS + GAP_PIXELS);
  const paper = canvas.getContext('2d', { willReadFrequently: true })!;
  paper.fillStyle = COLOURS.paper;
  paper.fillRect(0, 0, canvas.width, canvas.height);
  paper.fillStyle = COLOURS.ink;
  paper.textBaseline = 'middle';
  paper.font = 'bold 15px sans-serif';
  paper.fillText(title, GAP_PIXELS, TITLE_PIXELS / 2);
  paper.font = '13px sans-serif';
  paper.textAlign = 'center';
  return paper;
}

function paste(paper: Paper, sheet: Sheet, index: number, picture: HTMLCanvasElement): void {
  const side = sheet.cellPixels;
  const left = GAP_PIXELS + (index % sheet.columns) * (side + GAP_PIXELS);
  const top = TITLE_PIXELS + Math.floor(index / sheet.columns) * (side + LABEL_PIXELS + GAP_PIXELS);
  paper.fillStyle = COLOURS.backdrop;
  paper.fillRect(left, top, side, side);
  paper.drawImage(picture, left, top, side, side);
  paper.fillStyle = COLOURS.ink;
  paper.fillText(sheet.cells[index].label, left + side / 2, top + side + LABEL_PIXELS / 2, side);
}

/** Loads the rig's avatar, and returns a function that draws a sheet of it as a PNG data URL. */
export async function openStudio(rig: Rig): Promise<(sheet: Sheet) => string> {
  const stage = new Stage(document.createElement('canvas'));
  const model = await createLoader().loadAsync(rig.avatar.url);
  const applyPose = await bind(model, rig);
  stage.scene.add(model.scene);
  const shots = measureShots(model.scene, rig, applyPose);

  return (sheet) => {
    const paper = blankSheet(sheet);
    stage.resize(sheet.cellPixels, sheet.cellPixels, 1);
    for (const [index, { pose }] of sheet.cells.entries()) {
      const { position, target } = stage.viewOf(boxOf(sheet.shot, shots, rig, pose), VIEWS[sheet.view]);
      stage.camera.position.copy(position);
      stage.camera.lookAt(target);
      applyPose(pose);
      stage.draw();
      paste(paper, sheet, index, stage.renderer.domElement);
    }
    return paper.canvas.toDataURL('image/png');
  };
}

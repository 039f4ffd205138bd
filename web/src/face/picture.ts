import { BmldError } from '../error.js';
import type { FacePose, FaceRig, Layer } from '../messages.js';
import { own } from '../pose.js';
import { type Drawing, readDrawing } from './sanitize.js';
import { DrawnLayer, findById } from './layer.js';
import type { PageElement } from './page-element.js';

/** A face's art, ready to take poses. */
export interface FacePicture {
  /** Put it in the page. It fills its parent, or takes the art's shape if the parent has no height. */
  element: PageElement;
  apply(pose: FacePose): void;
}

const FILLING = { display: 'block', width: '100%', height: '100%' };

/** Makes the drawing scale with its box, as one that has only a width and a height would not. */
function fit(root: SVGSVGElement): void {
  const sizes = [root.width.baseVal, root.height.baseVal];
  const isSized = sizes.every(({ unitType }) => unitType !== SVGLength.SVG_LENGTHTYPE_PERCENTAGE);
  if (isSized && !root.hasAttribute('viewBox')) {
    root.setAttribute('viewBox', `0 0 ${sizes.map(({ value }) => value).join(' ')}`);
  }
  root.removeAttribute('width');
  root.removeAttribute('height');
  Object.assign(root.style, FILLING);
}

/** The shadow root keeps the art's ids and styles to itself, and containment keeps its paint in its box. */
function enclose({ root, sheets }: Drawing, face: string): HTMLElement {
  const host = document.createElement('div');
  Object.assign(host.style, FILLING);
  const shadow = host.attachShadow({ mode: 'open' });
  shadow.adoptedStyleSheets = sheets;
  shadow.append(root);
  // The containment is not on the shadow host, since the art's styles could override it there.
  const box = document.createElement('div');
  Object.assign(box.style, FILLING, { contain: 'content' });
  box.setAttribute('role', 'img');
  box.setAttribute('aria-label', `The ${face} face`);
  box.append(host);
  return box;
}

function findLayers(root: SVGSVGElement, layers: Layer[], complain: (fault: string) => void): DrawnLayer[] {
  const names = layers.map(({ name }) => name);
  return layers.flatMap((layer) => {
    const { name, parent } = layer;
    const element = findById(root, name);
    if (!element) {
      complain(`has no element with the id "${name}"`);
      return [];
    }
    if (parent && findById(root, parent)?.contains(element) === false) {
      complain(`has "${name}" outside its parent "${parent}"`);
    }
    const missing = (id: string): void => complain(`has no element with the id "${id}" inside "${name}"`);
    return [new DrawnLayer(layer, element, names, missing)];
  });
}

/**
 * Makes a picture of a face from the text of its SVG, for poses from anywhere, such as `bmld render`.
 * It throws if the text is not SVG. `report` is told once of each part that the art lacks; the rest is drawn.
 */
export function bindFace(
  art: string,
  rig: FaceRig,
  report: (error: BmldError) => void = console.error,
): FacePicture {
  const errorOf = (fault: string): BmldError => new BmldError('art', `the art of "${rig.face}" ${fault}`);
  const drawing = readDrawing(art);
  if (!drawing) throw errorOf('is not well-formed SVG');
  const faults = new Set<string>();
  const layers = findLayers(drawing.root, rig.layers, (fault) => {
    if (faults.has(fault)) return;
    faults.add(fault);
    report(errorOf(fault));
  });
  fit(drawing.root);
  return {
    element: enclose(drawing, rig.face),
    apply(pose) {
      for (const drawn of layers) {
        const layerPose = own(pose.layers, drawn.layer.name);
        if (layerPose) drawn.apply(layerPose);
      }
    },
  };
}

import type { Layer, LayerPose } from '../messages.js';
import { SVG_NAMESPACE } from './sanitize.js';

/** The element inside `parent` that has this id. */
export function findById(parent: Element, id: string): SVGElement | undefined {
  return parent.querySelector<SVGElement>(`#${CSS.escape(id)}`) ?? undefined;
}

/** Wraps an element in a new group, so that its own transform and opacity stay as they were drawn. */
function wrap(element: SVGElement): SVGGElement {
  const wrapper = document.createElementNS(SVG_NAMESPACE, 'g');
  element.replaceWith(wrapper);
  wrapper.append(element);
  // What is hidden in the file is hidden only so that the file previews well.
  element.style.setProperty('display', 'inline', 'important');
  return wrapper;
}

/** From an element's coordinates to the canvas's. Unlike `getCTM`, it works on what is not displayed. */
function toCanvas(element: Element | null): DOMMatrix {
  if (!(element instanceof SVGGraphicsElement) || !element.ownerSVGElement) return new DOMMatrix();
  const outer = toCanvas(element.parentElement);
  return [...element.transform.baseVal].reduce((product, { matrix }) => product.multiply(matrix), outer);
}

function movement(layer: Layer, pose: LayerPose): DOMMatrix {
  const [pivotX, pivotY] = layer.pivot;
  return new DOMMatrix()
    .translate(pose.x - layer.x + pivotX, pose.y - layer.y + pivotY)
    .scale(pose.scale * (pose.scaleX ?? 1), pose.scale * (pose.scaleY ?? 1))
    .rotate(pose.rotation)
    .translate(-pivotX, -pivotY);
}

/** A layer's part of the art. Make them all before applying any pose, since each measures the art at rest. */
export class DrawnLayer {
  readonly #wrapper: SVGGElement;
  readonly #toCanvas: DOMMatrix;
  /** The frames' wrappers, by the frames' ids. */
  readonly #frames = new Map<string, SVGGElement>();
  #lastPose = '';

  /** `missing` is told the id of a frame that is wanted and was not drawn. */
  constructor(
    readonly layer: Layer,
    element: SVGElement,
    layerNames: string[],
    private readonly missing: (id: string) => void,
  ) {
    this.#toCanvas = toCanvas(element.parentElement);
    this.#wrapper = wrap(element);
    for (const inner of element.querySelectorAll<SVGElement>('[id]')) {
      if (this.#isFrame(inner.id) && !layerNames.includes(inner.id)) this.#frames.set(inner.id, wrap(inner));
    }
    for (const id of layer.frames?.map((name) => this.#idOf(name)) ?? []) {
      if (!this.#frames.has(id)) missing(id);
    }
  }

  apply(pose: LayerPose): void {
    // Most layers are still most of the time, and any change of an attribute repaints.
    const text = JSON.stringify(pose);
    if (text === this.#lastPose) return;
    this.#lastPose = text;
    const local = this.#toCanvas.inverse().multiply(movement(this.layer, pose)).multiply(this.#toCanvas);
    const { a, b, c, d, e, f } = local;
    this.#wrapper.setAttribute('transform', `matrix(${[a, b, c, d, e, f].join(' ')})`);
    this.#wrapper.setAttribute('opacity', `${pose.opacity}`);
    this.#showFrame(pose.frame);
  }

  #showFrame(frame: LayerPose['frame']): void {
    const isOnePicture = this.#frames.size === 0 && frame === 0;
    const wanted = this.#idOf(frame);
    if (!isOnePicture && !this.#frames.has(wanted)) this.missing(wanted);
    for (const [id, wrapper] of this.#frames) wrapper.style.display = id === wanted ? '' : 'none';
  }

  #idOf(frame: LayerPose['frame']): string {
    return `${this.layer.name}-${frame}`;
  }

  #isFrame(id: string): boolean {
    const { name, frames } = this.layer;
    const suffix = id.slice(name.length + 1);
    return id.startsWith(`${name}-`) && (frames?.includes(suffix) ?? /^-?\d+$/.test(suffix));
  }
}

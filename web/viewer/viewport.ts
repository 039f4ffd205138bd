import type { Box3 } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { type Character, type Loader, type Puppet, type Rig, bind, show } from '../src/index.js';
import { type Shot, isOffered, measureShots } from '../scene/framing.js';
import { createLoader } from '../scene/loader.js';
import type { SceneRenderer } from '../scene/renderer.js';
import { Camera } from './camera.js';
import { notify } from './notice.js';

const MAX_PIXEL_RATIO = 2;
// Drawing stops this long after the last change, which is time enough for hair to settle.
const AWAKE_MILLISECONDS = 1500;

/** How the user may move the camera. */
export interface ViewportOptions {
  /** With false the canvas takes no pointer, wheel or key, so the page round it scrolls as usual. */
  interactive?: boolean;
  /** Called whenever the user moves the camera. */
  moved?(): void;
}

/** The 3D view of the avatar, with its camera. */
export class Viewport {
  readonly #loader: Loader<GLTF>;
  readonly #camera: Camera;
  #puppet?: Puppet<GLTF>;
  #boxes?: Record<Shot, Box3>;
  #shot: Shot = 'body';
  /** The user has moved the camera away from that shot. */
  #isMoved = false;
  /** Undefined after a change that has not been drawn yet. */
  #awakeUntil?: number;
  #lastDrawn = 0;

  constructor(private readonly renderer: SceneRenderer, { interactive = true, moved }: ViewportOptions = {}) {
    const canvas = renderer.webGl.domElement;
    this.#loader = createLoader(renderer.webGl);
    this.#camera = new Camera(renderer, () => this.#wake());
    if (interactive) {
      this.#camera.enableControls(() => {
        this.#isMoved = true;
        moved?.();
      });
    }
    new ResizeObserver(() => this.#resize()).observe(canvas);
    canvas.addEventListener('webglcontextlost', () => notify('graphics', 'The browser has taken it away.'));
    canvas.addEventListener('webglcontextrestored', () => {
      notify('graphics');
      this.#wake();
    });
  }

  /** Shows this character, in place of the last. */
  follow(character: Character): void {
    this.#puppet?.dispose();
    this.#wake();
    notify('model');
    notify('loading');
    this.#puppet = show(character, this.renderer.scene, this.#loader);
    this.#puppet.on('loading', ({ avatar }) => {
      notify('model');
      notify('loading', avatar.name);
    });
    this.#puppet.on('ready', (model) => void this.#frame(model, character.rig!));
    this.#puppet.on('error', ({ message }) => {
      notify('loading');
      notify('model', message);
      this.#wake();
    });
    // Without a connection the avatar eases to rest, and no frame says so.
    character.on('status', () => this.#wake());
    let lastFrame = '';
    character.on('frame', ({ weights, joints, hips }) => {
      const frame = JSON.stringify([weights, joints, hips]);
      if (frame !== lastFrame) this.#wake();
      lastFrame = frame;
    });
  }

  /** Eases the camera to a framing. An unknown name is ignored. */
  choose(shot: string): void {
    if (!isOffered(shot) || (shot === this.#shot && !this.#isMoved)) return;
    this.#shot = shot;
    this.#isMoved = false;
    if (this.#boxes) this.#camera.glideTo(this.#boxes[shot]);
  }

  /** Draws, if anything has moved recently. */
  update(now: number): void {
    this.#camera.update(now);
    this.#awakeUntil ??= now + AWAKE_MILLISECONDS;
    // One picture is drawn after that time, so that the final pose is shown even at a low frame rate.
    if (this.#lastDrawn > this.#awakeUntil) return;
    this.#lastDrawn = now;
    // Between a rig and its first frame there is no pose, and a new model would show in its T-pose.
    if (this.#puppet?.update(now) || !this.#puppet?.model) this.renderer.draw();
  }

  #wake(): void {
    this.#awakeUntil = undefined;
  }

  async #frame(model: GLTF, rig: Rig): Promise<void> {
    this.#boxes = measureShots(model.scene, rig, await bind(model, rig));
    this.#isMoved = false;
    this.#camera.cutTo(this.#boxes[this.#shot]);
    this.#wake();
    notify('loading');
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.renderer.webGl.domElement;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.renderer.resize(clientWidth, clientHeight, Math.min(devicePixelRatio, MAX_PIXEL_RATIO));
    if (this.#boxes && !this.#isMoved) this.#camera.cutTo(this.#boxes[this.#shot]);
    // Resizing blanks the canvas, and this comes after the frame's own drawing.
    this.#wake();
    this.update(performance.now());
  }
}

import { type Box3, MathUtils, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { SceneRenderer, Viewpoint } from '../scene/renderer.js';

const GLIDE_MILLISECONDS = 550;
const DISTANCE_METRES = { minDistance: 0.25, maxDistance: 20 };
const TAP_PIXELS = 8;
const KEY_TURN_RADIANS = Math.PI / 18;
const KEY_ZOOM = 1.15;
/** Each key's turn round the avatar, turn downwards, and change of distance. */
const KEY_MOVES: Record<string, [number, number, number]> = {
  ArrowLeft: [-KEY_TURN_RADIANS, 0, 1],
  ArrowRight: [KEY_TURN_RADIANS, 0, 1],
  ArrowUp: [0, -KEY_TURN_RADIANS, 1],
  ArrowDown: [0, KEY_TURN_RADIANS, 1],
  '+': [0, 0, 1 / KEY_ZOOM],
  '=': [0, 0, 1 / KEY_ZOOM],
  '-': [0, 0, KEY_ZOOM],
};

/** Eases the camera to frame a box, and can let the user move it. */
export class Camera {
  readonly #controls: OrbitControls;
  #glide?: { from: Viewpoint; to: Viewpoint; start: number };
  #isPlacing = false;

  /** `changed` is called whenever the camera moves. */
  constructor(private readonly renderer: SceneRenderer, changed: () => void) {
    this.#controls = Object.assign(new OrbitControls(renderer.camera), DISTANCE_METRES);
    this.#controls.addEventListener('change', changed);
  }

  /** Listens to the canvas's pointer, wheel and keys. `grabbed` is called as they move the camera. */
  enableControls(grabbed: () => void): void {
    const canvas = this.renderer.webGl.domElement;
    const grab = (): void => {
      this.#glide = undefined;
      grabbed();
    };
    // A tap may slip by a few pixels, which must not count as a drag.
    let press: PointerEvent | undefined;
    canvas.addEventListener('pointerdown', (event) => (press = event));
    canvas.addEventListener('pointermove', (event) => {
      if (press && Math.hypot(event.x - press.x, event.y - press.y) > TAP_PIXELS) press = undefined;
    });
    canvas.addEventListener('lostpointercapture', () => (press = undefined));
    this.#controls.connect(canvas);
    this.#controls.addEventListener('change', () => !this.#isPlacing && !press && grab());
    canvas.addEventListener('keydown', (event) => {
      const move = KEY_MOVES[event.key];
      if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      grab();
      this.#nudge(...move);
    });
  }

  /** Frames a box from the front, at once. */
  cutTo(box: Box3): void {
    this.#glide = undefined;
    this.#place(this.renderer.viewOf(box, 0));
  }

  /** Frames a box from the front, over the next calls of `update`. */
  glideTo(box: Box3): void {
    if (matchMedia('(prefers-reduced-motion: reduce)').matches) return this.cutTo(box);
    const from = { position: this.renderer.camera.position.clone(), target: this.#controls.target.clone() };
    this.#glide = { from, to: this.renderer.viewOf(box, 0), start: performance.now() };
  }

  update(now: number): void {
    if (!this.#glide) return;
    const { from, to, start } = this.#glide;
    const share = MathUtils.smootherstep(now, start, start + GLIDE_MILLISECONDS);
    if (share === 1) this.#glide = undefined;
    this.#place({
      position: from.position.clone().lerp(to.position, share),
      target: from.target.clone().lerp(to.target, share),
    });
  }

  #nudge(round: number, down: number, zoom: number): void {
    const controls = this.#controls;
    const polar = MathUtils.clamp(controls.getPolarAngle() + down, 0, Math.PI);
    const offset = new Vector3();
    offset.setFromSphericalCoords(controls.getDistance() * zoom, polar, controls.getAzimuthalAngle() + round);
    this.#place({ position: offset.add(controls.target), target: controls.target });
  }

  #place({ position, target }: Viewpoint): void {
    this.renderer.camera.position.copy(position);
    this.#controls.target.copy(target);
    this.#isPlacing = true;
    this.#controls.update();
    this.#isPlacing = false;
  }
}

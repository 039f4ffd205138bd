import { type Box3, MathUtils, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { SceneRenderer, Viewpoint } from '../scene/renderer.js';

const GLIDE_MILLISECONDS = 550;
const DISTANCE_METRES = { minDistance: 0.25, maxDistance: 20 };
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

/** Moves the camera by pointer and by keys, and eases it to frame a box. */
export class Camera {
  readonly #controls: OrbitControls;
  #glide?: { from: Viewpoint; to: Viewpoint; start: number };

  constructor(private readonly renderer: SceneRenderer, owner: { moved(): void; grabbed(): void }) {
    const canvas = renderer.webGl.domElement;
    this.#controls = Object.assign(new OrbitControls(renderer.camera, canvas), DISTANCE_METRES);
    const grab = (): void => {
      this.#glide = undefined;
      owner.grabbed();
    };
    this.#controls.addEventListener('change', owner.moved);
    this.#controls.addEventListener('start', grab);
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
    this.#controls.update();
  }
}

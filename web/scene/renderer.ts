import {
  type Box3,
  DirectionalLight,
  HemisphereLight,
  MathUtils,
  NeutralToneMapping,
  PMREMGenerator,
  PerspectiveCamera,
  Scene,
  Vector3,
  WebGLRenderer,
} from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';

/** Where a camera is, and what it looks at. */
export interface Viewpoint {
  position: Vector3;
  target: Vector3;
}

// A portrait lens. A wider one would enlarge the nose, and any hand that is held out.
const FIELD_OF_VIEW_DEGREES = 22;
const NEAR_METRES = 0.05;
const FAR_METRES = 60;
const ELEVATION_DEGREES = 3;

const LIGHTS = {
  key: { colour: 0xfff0df, intensity: 1.7, from: [1.4, 1.7, 3] },
  fill: { colour: 0xe6eeff, intensity: 0.45, from: [-3, 0.3, 1.6] },
  rim: { colour: 0xdfe9ff, intensity: 1.3, from: [-1.8, 2, -3] },
};
const SKY = { above: 0xffffff, below: 0x9a8c84, intensity: 1.1 };
// Without something to reflect, metal is black, and the tone mapping crushes dark skin and hair.
const ROOM = { intensity: 0.35, size: 32 };

/** A lit, empty scene on a transparent canvas. Throws if there is no WebGL. */
export class SceneRenderer {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW_DEGREES, 1, NEAR_METRES, FAR_METRES);
  readonly webGl: WebGLRenderer;

  constructor(canvas: HTMLCanvasElement) {
    this.webGl = new WebGLRenderer({ canvas, alpha: true, antialias: true });
    this.webGl.toneMapping = NeutralToneMapping;
    this.scene.add(new HemisphereLight(SKY.above, SKY.below, SKY.intensity));
    for (const { colour, intensity, from } of Object.values(LIGHTS)) {
      const light = new DirectionalLight(colour, intensity);
      light.position.fromArray(from);
      this.scene.add(light);
    }
    this.#reflectRoom();
    canvas.addEventListener('webglcontextrestored', () => this.#reflectRoom());
  }

  /** Sets the picture's size in CSS pixels, each of which is `density` of the canvas's. */
  resize(width: number, height: number, density: number): void {
    this.webGl.setDrawingBufferSize(width, height, density);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
  }

  /** The viewpoint from which the box just fills the picture, `degrees` round to the character's left. */
  viewOf(box: Box3, degrees: number): Viewpoint {
    const [target, size] = [box.getCenter(new Vector3()), box.getSize(new Vector3())];
    const turn = MathUtils.degToRad(degrees);
    const width = Math.hypot(size.x * Math.cos(turn), size.z * Math.sin(turn));
    const height = Math.max(size.y, width / this.camera.aspect);
    const distance = height / 2 / Math.tan(MathUtils.degToRad(FIELD_OF_VIEW_DEGREES / 2));
    const fromAbove = MathUtils.degToRad(90 - ELEVATION_DEGREES);
    return { target, position: new Vector3().setFromSphericalCoords(distance, fromAbove, turn).add(target) };
  }

  draw(): void {
    this.webGl.render(this.scene, this.camera);
  }

  #reflectRoom(): void {
    const [generator, room] = [new PMREMGenerator(this.webGl), new RoomEnvironment()];
    this.scene.environment = generator.fromScene(room, 0, NEAR_METRES, FAR_METRES, ROOM).texture;
    this.scene.environmentIntensity = ROOM.intensity;
    generator.dispose();
    room.dispose();
  }
}

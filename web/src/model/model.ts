// The parts of three.js that are used. They are spelled out, and three.js is never imported, so that the
// library loads and type-checks without it and always works on the page's own copy.

type Axes = Record<'x' | 'y' | 'z', number>;

/** A three.js `Object3D`. */
export interface SceneNode {
  position: Axes & { set(x: number, y: number, z: number): unknown };
  quaternion: Axes & { w: number; set(x: number, y: number, z: number, w: number): unknown };
  scale: Axes & { set(x: number, y: number, z: number): unknown; setScalar(scale: number): unknown };
  parent: SceneNode | null;
  children: SceneNode[];
  add(child: SceneNode): unknown;
  remove(child: SceneNode): unknown;
  updateWorldMatrix(parents: boolean, children: boolean): void;
  frustumCulled: boolean;
  morphTargetInfluences?: number[];
  morphTargetDictionary?: Record<string, number>;
}

/** What three.js's `GLTFLoader` gives, with or without three-vrm's plugin. */
export interface Model {
  scene: SceneNode;
  parser: {
    json: { nodes?: { name?: string; mesh?: number }[] };
    getDependencies(type: 'node'): Promise<SceneNode[]>;
  };
  userData: Record<string, unknown>;
}

/** A `GLTFLoader`, set up with whatever decoders and plugins the avatars need. */
export interface Loader<Loaded extends Model = Model> {
  loadAsync(url: string): Promise<Loaded>;
}

/** A node and all below it, stopping short of any in `boundary`. */
export function subtree(node: SceneNode, boundary: ReadonlySet<SceneNode> = new Set()): SceneNode[] {
  const children = node.children.filter((child) => !boundary.has(child));
  return [node, ...children.flatMap((child) => subtree(child, boundary))];
}

interface Resource {
  isTexture?: boolean;
  uniforms?: Record<string, { value?: Resource }>;
  dispose(): void;
}

type Drawable = Partial<{ geometry: Resource; skeleton: Resource; material: Resource | Resource[] }>;

function texturesOf(material: Resource): Resource[] {
  const uniforms = Object.values(material.uniforms ?? {}).map(({ value }) => value);
  return [...Object.values(material), ...uniforms].filter((value) => value?.isTexture);
}

/** Frees what a model holds on the graphics card. */
export function disposeModel(model: Model): void {
  for (const { geometry, skeleton, material = [] } of subtree(model.scene) as Drawable[]) {
    const materials = [material].flat();
    for (const resource of [geometry, skeleton, ...materials, ...materials.flatMap(texturesOf)]) {
      resource?.dispose();
    }
  }
}

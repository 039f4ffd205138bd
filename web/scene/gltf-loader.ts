import { MeshoptDecoder } from 'meshoptimizer/decoder';
import type { LoadingManager } from 'three';
import * as stock from 'three/addons/loaders/GLTFLoader.js';

// The decoder in three.js 0.180 lacks version 1 of the vertex format, and the colour filter.
export { MeshoptDecoder };

/** KHR_meshopt_compression has the keys of EXT_meshopt_compression, which three.js reads. */
function readKhronosMeshopt({ json }: stock.GLTFParser): stock.GLTFLoaderPlugin {
  for (const { extensions } of json.bufferViews ?? []) {
    if (extensions) extensions.EXT_meshopt_compression ??= extensions.KHR_meshopt_compression;
  }
  return { name: 'KHR_meshopt_compression' };
}

/** three.js's loader, which here reads both of meshopt's extensions with no setting up. */
export class GLTFLoader extends stock.GLTFLoader {
  constructor(manager?: LoadingManager) {
    super(manager);
    this.setMeshoptDecoder(MeshoptDecoder).register(readKhronosMeshopt);
  }
}

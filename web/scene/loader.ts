import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import type { WebGLRenderer } from 'three';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { GLTFLoader } from './gltf-loader.js';

/**
 * The transcoder calls `new Function`. three.js runs it in a worker made from a blob, which is under the
 * page's Content-Security-Policy and so may not. A worker from a file is not; tools/pages.js writes one.
 */
class FileWorkerKTX2Loader extends KTX2Loader {
  override async init(): Promise<void> {
    await super.init();
    this.workerSourceURL = '/basis_worker.js';
  }
}

/** A loader for every kind of avatar that the daemon takes. Draco and Basis are fetched only if needed. */
export function createLoader(renderer: WebGLRenderer): GLTFLoader {
  return new GLTFLoader()
    .setDRACOLoader(new DRACOLoader().setDecoderPath('/'))
    .setKTX2Loader(new FileWorkerKTX2Loader().setTranscoderPath('/').detectSupport(renderer))
    .register((parser) => new VRMLoaderPlugin(parser));
}

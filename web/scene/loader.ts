import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** A loader for every kind of avatar that the daemon takes. Draco's decoder is fetched only if needed. */
export function createLoader(): GLTFLoader {
  return new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .setDRACOLoader(new DRACOLoader().setDecoderPath('/'))
    .register((parser) => new VRMLoaderPlugin(parser));
}

// What the daemon serves as three-addons.js: enough of `three/addons` to load an avatar and look round it.
export { OrbitControls } from 'three/addons/controls/OrbitControls.js';
export { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
export { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
export { GLTFLoader, MeshoptDecoder } from '../scene/gltf-loader.js';

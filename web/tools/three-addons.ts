// What the daemon serves as three-addons.js: enough of `three/addons` to load an avatar and look round it.
export { OrbitControls } from 'three/addons/controls/OrbitControls.js';
export { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
export { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
export { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

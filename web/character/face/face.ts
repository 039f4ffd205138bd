// Gathers the parts of the head, and gives each the shapes that move it.
import { bothSides } from '../geometry/surface.js';
import { MATERIALS } from '../palette.js';
import type { Part } from '../part.js';
import { type Rig, jointAt } from '../rig.js';
import { brow } from './brows.js';
import { catchlight, eyeball } from './eyeballs.js';
import { lashes } from './eyelids.js';
import { headSkin } from './head.js';
import { jawShapes } from './jaw.js';
import { lining } from './lips.js';
import { mouthShapes } from './mouth-shapes.js';
import { NECK_SHAPES, neck } from './neck.js';
import { Skull } from './skull.js';
import { UPPER_TEETH_SHAPES, lowerTeeth, lowerTeethShapes, upperTeeth } from './teeth.js';
import { TONGUE_SHAPES, tongue } from './tongue.js';
import { upperShapes } from './upper-shapes.js';

/** Everything above the collar but the hair. */
export function face(rig: Rig): Part[] {
  const [skull, hinge] = [new Skull(jointAt(rig, 'leftEye')), jointAt(rig, 'jaw')];
  const [upper, mouth, jaw] = [upperShapes(skull), mouthShapes(hinge), jawShapes(hinge, () => 1)];
  const catchlights = ['leftEye', 'rightEye'].flatMap((eye) => catchlight(jointAt(rig, eye), { [eye]: 1 }));
  return [
    { name: 'headSkin', material: MATERIALS.skin, surface: headSkin(skull), shapes: { ...upper, ...mouth } },
    { name: 'neckSkin', material: MATERIALS.skin, surface: neck(), shapes: NECK_SHAPES },
    { name: 'eyeballs', material: MATERIALS.eye, surface: bothSides(eyeball(skull.eye, { leftEye: 1 })) },
    { name: 'eyeCatchlights', material: MATERIALS.catchlight, surface: catchlights },
    { name: 'eyelashes', material: MATERIALS.matte, surface: bothSides(lashes(skull)), shapes: upper },
    { name: 'eyebrows', material: MATERIALS.matte, surface: bothSides(brow(skull)), shapes: upper },
    { name: 'mouthLining', material: MATERIALS.matte, surface: bothSides(lining(skull)), shapes: mouth },
    { name: 'upperTeeth', material: MATERIALS.teeth, surface: upperTeeth(skull), shapes: UPPER_TEETH_SHAPES },
    {
      name: 'lowerTeeth',
      material: MATERIALS.teeth,
      surface: lowerTeeth(skull),
      shapes: lowerTeethShapes(jaw),
    },
    { name: 'tongue', material: MATERIALS.tongue, surface: tongue(), shapes: { ...jaw, ...TONGUE_SHAPES } },
  ];
}

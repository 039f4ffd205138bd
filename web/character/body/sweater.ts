// A plain dark sweater, against which the hands stand out.
import { MATERIALS } from '../palette.js';
import type { Part } from '../part.js';
import type { Rig } from '../rig.js';
import { sleeves } from './sleeves.js';
import { trunk } from './trunk.js';

/** The trunk and the sleeves. */
export function sweater(rig: Rig): Part[] {
  return [{ name: 'sweater', material: MATERIALS.cloth, surface: [...trunk(rig), ...sleeves(rig)] }];
}

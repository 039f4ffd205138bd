import { find } from './dom.js';
import { openKiosk } from './kiosk.js';

const query = new URLSearchParams(location.search);
const loneFace = query.has('bare') && query.get('face');
document.documentElement.classList.toggle('bare', query.has('bare'));
find('#app').hidden = false;

// The workbench brings three.js with it, which a kiosk can do without.
if (loneFace) openKiosk(query.get('character') || 'default', loneFace, query.has('audio'));
else await import('./workbench.js');

import { find } from './dom.js';
import { openKiosk } from './kiosk.js';

const query = new URLSearchParams(location.search);
const loneFace = query.has('bare') && query.get('face');
document.documentElement.classList.toggle('bare', query.has('bare'));
find('#app').hidden = false;

// The full viewer is imported late because it loads three.js, which a kiosk does not need.
if (loneFace) openKiosk(query.get('character') || 'default', loneFace, query.has('audio'));
else await import('./app.js');

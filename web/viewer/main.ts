import { find } from './dom.js';

const isBare = new URLSearchParams(location.search).has('bare');
document.documentElement.classList.toggle('bare', isBare);
find('#app').hidden = false;

// Each is fetched only if it is wanted, so that a bare page loads no editor or panels.
await (isBare ? import('./bare.js') : import('./app.js'));

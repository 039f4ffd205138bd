import { type Character, type Options, connect } from '../src/index.js';

/** Connects to the daemon that served the page. The token is in the fragment, so no server logs it. */
export function join(options: Options): Character {
  const [, token] = /[#?&]token=([^&#]*)/.exec(location.href) ?? [];
  return connect(location.origin, { ...options, token: token && decodeURIComponent(token) });
}

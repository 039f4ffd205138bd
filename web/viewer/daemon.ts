import { type Character, type Options, connect } from '../src/index.js';

/** Connects to the daemon that served the page. A token in the fragment reaches no server's log. */
export function join(options: Options): Character {
  const [, token] = /[#?&]token=([^&#]*)/.exec(location.href) ?? [];
  return connect(location.origin, { ...options, token: token && decodeURIComponent(token) });
}

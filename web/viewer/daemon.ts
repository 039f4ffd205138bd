import { type Character, type Options, connectWithPageToken } from '../src/index.js';

/** Connects to the daemon that served the page, with the token in the page's address. */
export function join(options: Options): Character {
  return connectWithPageToken(location.origin, options);
}

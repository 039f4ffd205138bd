import { type Character, type Options, connect } from './character.js';

const TOKEN = /[#?&]token=([^&]*)/;
// A token is printable ASCII, so any other `%` can only be part of it.
const ESCAPE = /%[2-7][0-9a-f]/gi;

function readToken(): string | undefined {
  const [, token] = TOKEN.exec(location.hash) ?? TOKEN.exec(location.search) ?? [];
  return token?.replace(ESCAPE, decodeURIComponent);
}

/**
 * As `connect`, in a browser, with the token that the page's address has as `#token=`, where no server logs
 * it. When that changes, the connection is made again with the new one.
 */
export function connectWithPageToken(address?: string, options: Options = {}): Character {
  const currentToken = (): string | undefined => readToken() ?? options.token;
  const character = connect(address, { ...options, token: currentToken() });
  const update = (): void => character.setToken(currentToken());
  addEventListener('hashchange', update);
  character.on('status', (status) => status === 'closed' && removeEventListener('hashchange', update));
  return character;
}

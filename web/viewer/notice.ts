import type { Status } from '../src/index.js';
import { find } from './dom.js';

/** What the user must be told, most serious first. Only the most serious is shown. */
const TITLES = {
  name: 'No character can have that name',
  connection: 'Not connected to bmld',
  refusal: 'bmld refused that',
  graphics: 'WebGL is not available',
  model: 'The avatar could not be loaded',
  face: 'The face could not be drawn',
  loading: 'Loading',
};

type Cause = keyof typeof TITLES;

const details = new Map<Cause, string>();

/** Shows a notice over the avatar, or hides it if there is no detail. */
export function notify(cause: Cause, detail?: string): void {
  if (detail === undefined) details.delete(cause);
  else details.set(cause, detail);
  const gravest = (Object.keys(TITLES) as Cause[]).find((candidate) => details.has(candidate));
  find('#notice').hidden = !gravest;
  if (!gravest) return;
  find('#notice').dataset.cause = gravest;
  find('#notice strong').textContent = TITLES[gravest];
  find('#notice span').textContent = details.get(gravest)!;
}

/** Takes down the notice that is shown. */
export function dismissNotice(): void {
  notify(find('#notice').dataset.cause as Cause);
}

/** Puts up the notice of a lost connection, or takes it down. */
export function notifyOfStatus(status: Status): void {
  const advice = `Is it running at ${location.host}, and does it want a #token=…? This page keeps trying.`;
  notify('connection', status === 'reconnecting' ? advice : undefined);
}

import type { Status } from '../src/index.js';
import { find } from './dom.js';

/** What the user must be told, most serious first. Only the most serious is shown. */
const TITLES = {
  name: 'No character can have that name',
  refusal: 'bmld refused that',
  connection: 'Not connected to bmld',
  graphics: 'WebGL is not available',
  model: 'The avatar could not be loaded',
  face: 'The face could not be drawn',
  loading: 'Loading',
};

type Cause = keyof typeof TITLES;

const PAST_ACTS: Cause[] = ['name', 'refusal'];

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

/** Lets the user close any notice. Those about a past act also go when the user does something else. */
export function makeNoticesDismissible(): void {
  find('#notice button').addEventListener('click', () => notify(find('#notice').dataset.cause as Cause));
  for (const type of ['click', 'input']) {
    addEventListener(type, ({ target }) => {
      if (!find('#notice').contains(target as Node)) for (const cause of PAST_ACTS) notify(cause);
    });
  }
}

/** Puts up the notice of a lost connection, or takes it down. */
export function notifyOfStatus(status: Status): void {
  const advice = `Is it running at ${location.host}, and does it want a #token=…? This page keeps trying.`;
  notify('connection', status === 'reconnecting' ? advice : undefined);
}

/** Finds one of our calls among those that a mucua describes. */
import type { Endpoint } from '../../domain/endpoint.js';
import type { Operation } from '../operations.js';
import { bind, hasShapeOf, parametersOf, type Plan } from './bind.js';
import { type Meaning, meaningOf, type Verb } from './vocabulary.js';
import type { Want } from './wants.js';

/** The methods that say a verb by themselves. Any other needs the verb spelt out. */
const IMPLIED_BY: Partial<Record<Verb, Endpoint['method'][]>> = {
  list: ['GET'],
  add: ['POST'],
  update: ['PUT', 'PATCH'],
  remove: ['DELETE'],
};

/** Every equally good way to make the call. Only when there is exactly one may it be sent. */
export function plansFor(want: Want, ours: Operation, endpoints: Endpoint[]): Plan[] {
  const planned = (fitting: Endpoint[]): Plan[] =>
    fitting.flatMap((endpoint) => bind(want, ours, endpoint) ?? []);
  const inPlace = planned(endpoints.filter((endpoint) => isWhereWeGuessed(want, ours, endpoint)));
  if (inPlace.length > 0) return inPlace.slice(0, 1);

  const moved = planned(endpoints.filter((endpoint) => doesTheSame(want, endpoint)));
  if (want.verb !== 'list') return moved;
  const least = Math.min(...moved.map(narrowness));
  return moved.filter((plan) => narrowness(plan) === least);
}

function isWhereWeGuessed(want: Want, ours: Operation, endpoint: Endpoint): boolean {
  if (!hasShapeOf(endpoint, ours)) return false;
  // Authors use "list" and "update" loosely; any other verb in the title means another job.
  const verbs: Verb[] = meaningOf(endpoint.title).verbs.filter(
    (verb) => verb !== 'list' && verb !== 'update',
  );
  return ours.evidence !== 'guess' || verbs.length === 0 || verbs.includes(want.verb);
}

/** The path or the title must say what we want in words that are all known, and neither may say anything else. */
function doesTheSame(want: Want, { method, path, title }: Endpoint): boolean {
  const meanings = [meaningOf(path), meaningOf(title)];
  const nouns = meanings.flatMap((meaning) => meaning.nouns);
  const verbs = meanings.flatMap((meaning) => meaning.verbs);
  const saysIt = ({ isClear, nouns: said }: Meaning): boolean =>
    isClear &&
    (said.length > 0 || want.nouns.length === 0) &&
    want.nouns.every((noun) => said.includes(noun));

  if (!meanings.some(saysIt) || verbs.some((verb) => verb !== want.verb)) return false;
  if (nouns.some((noun) => !want.nouns.includes(noun) && !want.near?.includes(noun))) return false;
  if (method === 'DELETE') return want.verb === 'remove';
  if (verbs.length > 0) return true;
  // With no verb anywhere, an unknown word may be the verb.
  const isImplied = IMPLIED_BY[want.verb]?.includes(method) || (method === 'PUT' && want.upsert);
  return Boolean(isImplied) && meanings.every(({ isClear }) => isClear);
}

/** Of several listings, the one with the plainest path leaves out the least. */
function narrowness({ endpoint: { path } }: Plan): number {
  return path.split('/').filter(Boolean).length + parametersOf(path).length;
}

/** What to do about each of our calls, given a mucua's description and its admin's overrides. */
import type { Endpoint, Slot } from '../../domain/endpoint.js';
import { type Operation, type OperationName, OPERATIONS } from '../operations.js';
import { bind, hasShapeOf, isAsGuessed, parametersOf, PLACE_VALUES, type Plan } from './bind.js';
import { type Meaning, meaningOf, type Verb } from './vocabulary.js';
import { type Want, WANTS } from './wants.js';

export interface CallSupport {
  status: 'confirmed' | 'adapted' | 'missing' | 'unchecked';
  /** `METHOD /path`, as it is sent or was sought. */
  call: string;
  /** Absent when the call goes as the table has it, or not at all. */
  plan?: Plan;
  /** The endpoints between which nothing decides. */
  rivals?: string[];
}

type Address = Pick<Endpoint, 'method' | 'path'>;

/** `endpoints` is absent for a mucua that does not describe itself. */
export function supportFor(name: OperationName, endpoints?: Endpoint[], override?: string): CallSupport {
  const ours = OPERATIONS[name];
  const want = WANTS[name];
  const call = override ?? lineOf(ours);
  if (override && !want) return { status: 'adapted', call };
  if (override && want) {
    const address = addressOf(override);
    const described = endpoints?.find((endpoint) => hasShapeOf(endpoint, address));
    // The override's own parameter names say what goes where in its path.
    const endpoint = described ? renamed(described, address.path) : assumed(name, want, address);
    const plan = bind(want, ours, endpoint);
    return { status: plan ? 'adapted' : 'missing', call, plan };
  }
  if (!endpoints) return { status: 'unchecked', call };
  if (!want) {
    if (endpoints.some((endpoint) => hasShapeOf(endpoint, ours))) return { status: 'confirmed', call };
    // Files may be served from the site root, which the document does not cover.
    return { status: ours.media ? 'unchecked' : 'missing', call };
  }
  const [plan, ...others] = plansFor(want, ours, endpoints);
  if (!plan) return { status: 'missing', call };
  if (others.length > 0)
    return { status: 'missing', call, rivals: [plan, ...others].map(({ endpoint }) => lineOf(endpoint)) };
  return isAsGuessed(plan, want, ours)
    ? { status: 'confirmed', call }
    : { status: 'adapted', call: lineOf(plan.endpoint), plan };
}

export function addressOf(override: string): Address {
  const [method, path = ''] = override.split(' ');
  return { method: method as Endpoint['method'], path };
}

function lineOf({ method, path }: { method: string; path: string }): string {
  return `${method} ${path}`;
}

function slotsIn(place: Slot['place'], names: string[]): Slot[] {
  return names.map((name) => ({ name, place, isRequired: place === 'path', isPlain: true }));
}

function renamed(endpoint: Endpoint, path: string): Endpoint {
  const others = endpoint.slots.filter(({ place }) => place !== 'path');
  return { ...endpoint, path, slots: [...slotsIn('path', parametersOf(path)), ...others] };
}

/** An override that no document describes keeps our body. What its path leaves out goes in the query. */
function assumed(name: OperationName, want: Want, address: Address): Endpoint {
  const inPath = parametersOf(address.path);
  const leftOut = parametersOf(OPERATIONS[name].path)
    .filter((value) => !PLACE_VALUES.includes(value) || want.carries?.includes(value))
    .map((value) => ({ id: 'smid', g: 'galaxia_smid', m: 'mucua_smid' })[value] ?? value);
  const endpoint: Endpoint = {
    ...address,
    title: '',
    body: (want.json ?? want.record) ? 'json' : (want.form ?? want.file) ? 'form' : undefined,
    slots: slotsIn('path', inPath),
  };
  const named = bind({ ...want, carries: [] }, OPERATIONS[name], endpoint)?.bindings ?? [];
  const inQuery = slotsIn('query', [...leftOut, ...(want.query ?? [])]);
  const asked =
    bind({ ...want, carries: [] }, OPERATIONS[name], { ...endpoint, slots: inQuery })?.bindings ?? [];
  const unnamed = asked.filter(({ value }) => !named.some((binding) => binding.value === value));
  return { ...endpoint, slots: [...endpoint.slots, ...unnamed] };
}

/** The methods that say a verb by themselves. Any other needs the verb spelt out. */
const IMPLIED_BY: Partial<Record<Verb, Endpoint['method'][]>> = {
  list: ['GET'],
  add: ['POST'],
  update: ['PUT', 'PATCH'],
  remove: ['DELETE'],
};

/** Every equally good way to make the call. Only when there is exactly one may it be sent. */
function plansFor(want: Want, ours: Operation, endpoints: Endpoint[]): Plan[] {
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

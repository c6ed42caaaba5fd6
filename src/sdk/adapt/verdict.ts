/** What to do about each of our calls, given a mucua's description and its admin's overrides. */
import type { Endpoint, Slot } from '../../domain/endpoint.js';
import { type OperationName, OPERATIONS } from '../operations.js';
import { bind, hasShapeOf, isAsGuessed, parametersOf, PLACE_VALUES, type Plan } from './bind.js';
import { plansFor } from './match.js';
import { type Want, WANTS } from './wants.js';

export interface Verdict {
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
export function verdictOn(name: OperationName, endpoints?: Endpoint[], override?: string): Verdict {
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

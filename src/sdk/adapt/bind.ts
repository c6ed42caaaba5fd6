/** Fits our values to one endpoint's parameters. */
import type { Endpoint, Slot } from '../../domain/endpoint.js';
import type { Operation } from '../operations.js';
import { meaningOf, valueAskedBy } from './vocabulary.js';
import type { Want } from './wants.js';

/** `value` is our name for what goes in the slot. */
export interface Binding extends Slot {
  value: string;
}

/** How to make one of our calls on this mucua. */
export interface Plan {
  endpoint: Endpoint;
  bindings: Binding[];
}

/** Where writes go can always be found out, so any endpoint may ask for these. */
export const PLACE_VALUES = ['g', 'm'];
const FILE_PART = 'arquivo';
/** Addresses end up in logs. */
const SECRET = /password|answer/;

export function parametersOf(path: string): string[] {
  return [...path.matchAll(/\{([^}]*)\}/g)].map(([, name = '']) => name);
}

/** The same method and the same fixed words, whatever the parameters are called. */
export function hasShapeOf(
  endpoint: Endpoint,
  { method, path }: Pick<Operation, 'method' | 'path'>,
): boolean {
  const shape = (text: string): string => text.replace(/\{[^}]*\}/g, '{}').replace(/\/$/, '');
  return endpoint.method === method && shape(endpoint.path) === shape(path);
}

/** `undefined` unless all that the endpoint requires is filled, and all that the call must carry has a place. */
export function bind(want: Want, ours: Operation, endpoint: Endpoint): Plan | undefined {
  const bindings: Binding[] = [];
  // The required slots choose first, since a value goes only once to each place.
  for (const slot of endpoint.slots.toSorted((a, b) => Number(b.isRequired) - Number(a.isRequired))) {
    const neighbour = namesNeighbour(slot, endpoint) ? want.neighbour : undefined;
    const value = neighbour ?? valueFor(slot, want, ours, endpoint);
    // A rota's name may go twice: as its own, and as its neighbour's.
    const isTaken = bindings.some(
      (other) =>
        other.value === value &&
        other.place === slot.place &&
        !(want.neighbour && namesNeighbour(other, endpoint) !== namesNeighbour(slot, endpoint)),
    );
    if (value && !isTaken) bindings.push({ ...slot, value });
    else if (slot.isRequired && !isFilledAsItIs(slot, want)) return undefined;
  }
  // A body that the document leaves undescribed takes our fields under our names.
  const isBodyOpen =
    (endpoint.body ?? hasShapeOf(endpoint, ours)) &&
    endpoint.slots.every(({ place }) => place === 'path' || place === 'query');
  const carried = [...bindings.map(({ value }) => value), ...(isBodyOpen ? bodyValues(want) : [])];
  const carriesAll = (want.carries ?? []).every((either) =>
    either.split('|').some((value) => carried.includes(value)),
  );
  const takesOurBody = hasShapeOf(endpoint, ours) || !(want.file ?? want.record) || endpoint.body;
  return carriesAll && takesOurBody ? { endpoint, bindings } : undefined;
}

/** Whether the plan sends exactly what the table would. */
export function isAsGuessed({ endpoint, bindings }: Plan, want: Want, ours: Operation): boolean {
  const inPath = bindings.filter(({ place }) => place === 'path').map(({ value }) => value);
  const isInPlace = ({ name, value, place }: Binding): boolean =>
    place === 'path' ||
    (name === value && place !== 'file' && place !== 'whole' && Boolean(want[place]?.includes(value)));
  return (
    hasShapeOf(endpoint, ours) &&
    !endpoint.path.endsWith('/') &&
    inPath.join() === parametersOf(ours.path).join() &&
    bindings.every(isInPlace)
  );
}

function valueFor(slot: Slot, want: Want, ours: Operation, endpoint: Endpoint): string | undefined {
  // One value in the place of a list could replace the whole list.
  if (!slot.isPlain || slot.place === 'file') return undefined;
  const isInAddress = slot.place === 'path' || slot.place === 'query';
  const offered =
    want.record && !isInAddress
      ? bodyValues(want)
      : [
          ...PLACE_VALUES,
          ...parametersOf(ours.path),
          ...(want.query ?? []),
          ...(want.spare ?? []),
          ...bodyValues(want),
        ];
  const asked = offered.includes(slot.name) ? slot.name : valueAskedBy(slot.name, want.nouns);
  const isOwnId = asked === 'self' && (isInAddress || slot.isRequired || want.verb === 'remove');
  const value = [isOwnId ? want.self : asked, valueInSamePosition(slot, ours, endpoint)].find(
    (each) => each && offered.includes(each),
  );
  if (!value) return undefined;
  return isInAddress && (SECRET.test(value) || value === want.creates) ? undefined : value;
}

/** The first mucua in the path is the one addressed. Any other is another, and so is a bare `mucua_slug`. */
function namesNeighbour(slot: Slot, { path }: Endpoint): boolean {
  const isMucua = (name: string): boolean => valueAskedBy(name, []) === 'm';
  const addressed = parametersOf(path).find(isMucua);
  if (!isMucua(slot.name)) return false;
  if (slot.place === 'path') return slot.name !== addressed;
  return addressed !== undefined || /slug$/i.test(slot.name);
}

function valueInSamePosition(slot: Slot, ours: Operation, endpoint: Endpoint): string | undefined {
  if (slot.place !== 'path' || !hasShapeOf(endpoint, ours) || meaningOf(slot.name).nouns.length > 0)
    return undefined;
  return parametersOf(ours.path)[parametersOf(endpoint.path).indexOf(slot.name)];
}

function isFilledAsItIs({ name, place }: Slot, want: Want): boolean {
  return Boolean(place === 'file' ? want.file && name === FILE_PART : place === 'json' && want.record);
}

function bodyValues(want: Want): string[] {
  return want.json ?? want.form ?? [];
}

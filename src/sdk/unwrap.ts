import { isList, isObject } from '../domain/json.js';

/** The list in an object that holds just one, for replies whose wrapper's name is unknown. */
export function unwrapped(json: unknown): unknown {
  // A list under `detail` is FastAPI's account of an error.
  const lists = isObject(json) && !('detail' in json) ? Object.values(json).filter(isList) : [];
  return lists.length === 1 ? lists[0] : json;
}

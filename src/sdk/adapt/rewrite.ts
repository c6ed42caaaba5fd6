import type { Slot } from '../../domain/endpoint.js';
import { isObject, type JsonObject, textOf } from '../../domain/json.js';
import type { Call, Query } from '../api.js';
import type { Plan } from './bind.js';

/** The call as the plan's endpoint takes it. Fields that the plan does not mention keep their names. */
export function rewrite(call: Call, { endpoint, bindings }: Plan): Call {
  const fields: JsonObject = { ...call.form, ...(isObject(call.json) && call.json) };
  const addressed = { ...call.values, ...call.query };
  // A record may hold a new `username` while the address holds the old one.
  const valuesFor = (place: Slot['place']): JsonObject =>
    place === 'path' || place === 'query' ? { ...fields, ...addressed } : { ...addressed, ...fields };
  const sentIn = (place: Slot['place']): JsonObject =>
    Object.fromEntries(
      bindings
        .filter((binding) => binding.place === place)
        .map(({ name, value }) => [name, valuesFor(place)[value]]),
    );
  const isPlaced = (name: string): boolean =>
    bindings.some(({ value, place }) => value === name && !(place === 'path' && name in call.values));
  const unplaced = (values: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(values).filter(([name]) => !isPlaced(name)));

  const [whole] = Object.values(sentIn('whole'));
  const isBodyMoved = bindings.some(({ value, place }) => place !== 'path' && value in fields);
  const guessedBody = call.form ? 'form' : call.json && 'json';
  const body = endpoint.body ?? (isBodyMoved ? undefined : guessedBody);
  const valueOf = (name: string): string => bindings.find((slot) => slot.name === name)?.value ?? name;
  return {
    ...call,
    method: endpoint.method,
    path: endpoint.path
      .replace(/\{([^}]*)\}/g, (_, name: string) => `{${valueOf(name)}}`)
      .replace(/[^\x21-\x7e]+/g, (text) => encodeURIComponent(Buffer.from(text).toString())),
    values: Object.fromEntries(
      Object.entries(sentIn('path')).map(([name, value]) => [valueOf(name), textOf(value) ?? '']),
    ),
    query: { ...unplaced(call.query ?? {}), ...sentIn('query') } as Query,
    json: body === 'json' ? { ...unplaced(fields), ...sentIn('json') } : textOf(whole),
    form: body === 'form' ? ({ ...unplaced(fields), ...sentIn('form') } as Query) : undefined,
  };
}

/** The fields of `bbx api`, written as for `gh api`. */
import { Failure } from './failure.js';
import { isList, isObject, type JsonObject } from './json.js';

export type CallField = [name: string, value: string | number | boolean | null];

const NAME = /^([^[\]]+)((?:\[[^[\]]+\])*)(\[\])?$/;
const LITERALS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);

export function splitField(text: string): [name: string, value: string] {
  const at = text.indexOf('=');
  if (at < 1) throw new Failure('bad_call_field', { name: text });
  return [text.slice(0, at), text.slice(at + 1)];
}

/** A number only when it would be written back the same, so that `007` and long ids stay text. */
export function typedValue(text: string): CallField[1] {
  const literal = LITERALS.get(text);
  if (literal !== undefined) return literal;
  const plain = /^-?\d+\.\d+$/.test(text) ? text.replace(/\.?0+$/, '') : text;
  return Number.isFinite(Number(text)) && String(Number(text)) === plain ? Number(text) : text;
}

/** `a[b]=1` nests, and `a[]=1` adds to a list. */
export function fieldsAsJson(fields: CallField[]): JsonObject {
  const json = emptyObject();
  for (const [name, value] of fields) {
    const [, first, nested = '', isListed] = NAME.exec(name) ?? [];
    const keys = [first, ...(nested.match(/[^[\]]+/g) ?? [])];
    const last = keys.pop();
    const parent = keys.reduce<unknown>(
      (at, key = '') => (isObject(at) ? (at[key] ??= emptyObject()) : at),
      json,
    );
    if (!first || !last || !isObject(parent)) throw new Failure('bad_call_field', { name });
    const held = parent[last];
    if (isListed && isList(held)) held.push(value);
    else if (held === undefined) parent[last] = isListed ? [value] : value;
    else throw new Failure('bad_call_field', { name });
  }
  return json;
}

/** Without a prototype, `constructor` is a name like any other. */
function emptyObject(): JsonObject {
  return Object.create(null) as JsonObject;
}

/** Reads a mucua's OpenAPI document down to what matching needs. */
import { API_PREFIX } from '../../domain/address.js';
import type { Endpoint, Slot } from '../../domain/endpoint.js';
import { isList, isObject, type JsonObject, textOf } from '../../domain/json.js';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;
const MAX_REFERENCE_DEPTH = 8;

/** `undefined` for anything but a description of Baobáxia's API. */
export function endpointsOf(document: unknown): Endpoint[] | undefined {
  if (!isObject(document) || !isObject(document.paths)) return undefined;
  const paths = Object.entries(document.paths);
  const prefix = paths.some(([path]) => path.startsWith(`${API_PREFIX}/`)) ? API_PREFIX : '';
  const endpoints = paths
    .filter(([path]) => path.startsWith(`${prefix}/`) && !/\/\.\.?(\/|$)|\/\/|[?#\\%]/.test(path))
    .flatMap(([path, item]) => endpointsAt(path.slice(prefix.length), objectOf(item), document));
  // The site root may describe some other program.
  return endpoints.some(({ path }) => path.includes('/acervo/')) ? endpoints : undefined;
}

function endpointsAt(path: string, item: JsonObject, document: JsonObject): Endpoint[] {
  return METHODS.flatMap((method) => {
    const operation = item[method.toLowerCase()];
    if (!isObject(operation)) return [];
    const inPath = [...path.matchAll(/\{([^}]*)\}/g)].map(([, name = '']): Slot => ({
      name,
      place: 'path',
      isRequired: true,
      isPlain: true,
    }));
    const inQuery = [...entriesOf(item.parameters), ...entriesOf(operation.parameters)]
      .map((parameter) => resolved(parameter, document))
      .filter((parameter) => parameter.in === 'query')
      .map(({ name, schema, required }) =>
        slotOf(textOf(name) ?? '', 'query', resolved(schema, document), required === true),
      );
    const { body, slots } = bodyOf(resolved(operation.requestBody, document), document);
    const title = textOf(operation.summary) ?? textOf(operation.operationId) ?? '';
    return { method, path, title, body, slots: [...inPath, ...inQuery, ...slots] };
  });
}

function bodyOf(request: JsonObject, document: JsonObject): Pick<Endpoint, 'body' | 'slots'> {
  const [type, content] = Object.entries(objectOf(request.content))[0] ?? [];
  if (!type) return { slots: [] };
  const body = type.includes('json') ? 'json' : 'form';
  const schema = resolved(objectOf(content).schema, document);
  if (schema.type && schema.type !== 'object')
    return { slots: [slotOf(textOf(schema.title) ?? '', 'whole', schema, request.required === true)] };
  const slots = Object.entries(objectOf(schema.properties)).map(([name, property]) => {
    const field = resolved(property, document);
    const isFile = field.format === 'binary' || 'contentMediaType' in field;
    return slotOf(name, isFile ? 'file' : body, field, entriesOf(schema.required).includes(name));
  });
  return { body, slots };
}

function slotOf(name: string, place: Slot['place'], schema: JsonObject, isRequired: boolean): Slot {
  return { name, place, isRequired, isPlain: schema.type !== 'array' && schema.type !== 'object' };
}

/** Follows `$ref`, and the wrappers that pydantic puts around a model or an optional value. */
function resolved(value: unknown, document: JsonObject, depth = 0): JsonObject {
  const node = objectOf(value);
  const inner =
    typeof node.$ref === 'string'
      ? node.$ref
          .split('/')
          .slice(1)
          .reduce<unknown>((parent, key) => objectOf(parent)[key], document)
      : entriesOf(node.allOf ?? node.anyOf).find((option) => objectOf(option).type !== 'null');
  return inner && depth < MAX_REFERENCE_DEPTH ? { ...node, ...resolved(inner, document, depth + 1) } : node;
}

function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

function entriesOf(value: unknown): unknown[] {
  return isList(value) ? value : [];
}

import type { Route } from './route.js';

const TEXT = { type: 'string' };

/** The routes as FastAPI would describe them. */
export function openApiOf(routes: Route[], base: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    const [method = '', path = ''] = route.call.split(' ');
    (paths[path] ??= {})[method.toLowerCase()] = operationOf(route, path);
  }
  return {
    openapi: '3.0.2',
    info: { title: 'Mucua de treino', version: '2' },
    servers: [{ url: base }],
    paths,
  };
}

function operationOf({ name, takes = {} }: Route, path: string): object {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, parameter]) => parameter);
  const inQuery = (takes.query ?? []).map(fieldOf).filter((field) => !inPath.includes(field.name));
  return {
    operationId: name,
    summary: name.replaceAll('_', ' '),
    parameters: [
      ...inPath.map((parameter) => ({ name: parameter, in: 'path', required: true, schema: TEXT })),
      ...inQuery.map((field) => ({ ...field, in: 'query', schema: TEXT })),
    ],
    requestBody: bodyOf(takes),
    responses: { 200: { description: 'Successful Response' } },
  };
}

function bodyOf({ json, form, file }: NonNullable<Route['takes']>): object | undefined {
  const fields = (json ?? form ?? (file ? ['arquivo'] : [])).map(fieldOf);
  if (fields.length === 0) return undefined;
  const type = json ? 'application/json' : form ? 'application/x-www-form-urlencoded' : 'multipart/form-data';
  const schema = {
    type: 'object',
    required: fields.filter(({ required }) => required).map(({ name }) => name),
    properties: Object.fromEntries(
      fields.map(({ name }) => [name, file ? { ...TEXT, format: 'binary' } : {}]),
    ),
  };
  return { content: { [type]: { schema } } };
}

function fieldOf(taken: string): { name: string; required: boolean } {
  return { name: taken.replace(/\?$/, ''), required: !taken.endsWith('?') };
}

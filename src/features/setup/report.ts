/** `doctor --report`: what a mucua's API looks like, with nothing that the mucua holds. It only reads. */
import type { Endpoint } from '../../domain/endpoint.js';
import { recoverable } from '../../domain/failure.js';
import { isList, isObject } from '../../domain/json.js';
import type { Saber } from '../../domain/saber.js';
import { readSum } from '../../domain/sums.js';
import { readsAtOnce, runBatch } from '../../engine/batch.js';
import { SABER_KINDS } from '../../engine/catalog/catalog.js';
import type { Connection } from '../../engine/connection.js';
import { destination } from '../../engine/places.js';
import { replaceFile } from '../../files/whole-file.js';
import { OPERATION_NAMES, type OperationName, OPERATIONS } from '../../sdk/operations.js';
import { itemPath, placePath } from '../../sdk/resources/saberes.js';
import { FORMATS } from '../../store/formats.js';
import { VERSION } from '../../version.js';
import type { DoctorReport } from './doctor.js';

const SAMPLE = 20;
/** They give a token, a web page or a file. */
const NOT_READ: OperationName[] = ['refreshToken', 'webLogin', 'artigoText', 'downloadArtigoFile'];
/** An object with one of these is a record. Any other may be a map, whose keys are somebody's names. */
const RECORD_KEYS =
  /^(smid|items|item_count|hash_sum|username|uri|uuid|whereis|tag|pub_key|rotas|pedidos|geometry|features)$/;

export async function writeReport(
  path: string,
  { checks, operations, habits, programs, endpoints }: DoctorReport,
  connection: Connection | undefined,
): Promise<void> {
  const replies = connection ? await sampleReplies(connection) : new Map<OperationName, Reply>();
  const names = { values: new Set(textsIn([...replies.values()])), described: routeWordsOf(endpoints) };
  const report = {
    version: FORMATS.doctorReport.version,
    bbx: VERSION,
    node: process.versions.node,
    checks: Object.fromEntries(
      checks.map((check) => [check.name, 'failure' in check ? check.failure.kind : check.finding]),
    ),
    habits: habits ?? null,
    programs,
    routes: endpoints?.map(routeOf) ?? null,
    // Not the calls as they are sent: a path that an admin has set may name a place.
    operations: Object.fromEntries(operations.map(({ name, status }) => [name, status])),
    unmatched: operations.flatMap(({ name, status }) =>
      status === 'missing' ? `${name}: ${OPERATIONS[name].method} ${OPERATIONS[name].path}` : [],
    ),
    replies: Object.fromEntries(
      [...replies].map(([name, reply]) => [
        name,
        'json' in reply ? shapeOf([reply.json], names) : reply.error,
      ]),
    ),
  };
  replaceFile(path, `${JSON.stringify(report, null, 2)}\n`);
}

type Reply = { json: unknown } | { error: string };

async function sampleReplies(connection: Connection): Promise<Map<OperationName, Reply>> {
  const { client, session } = connection;
  const ifFailed = (error: unknown): undefined => void recoverable(error);
  const sampleOf = async (kind: Saber['kind']): Promise<Saber | undefined> => {
    const { items } = await client.saberes.find({ kind, perPage: SAMPLE });
    return items.find(({ content }) => content.length > 0) ?? items[0];
  };
  const [midia, artigo] = await Promise.all(SABER_KINDS.map((kind) => sampleOf(kind).catch(ifFailed)));
  const place = await destination(connection).catch(ifFailed);
  const names = OPERATION_NAMES.filter(
    (name) => OPERATIONS[name].method === 'GET' && !OPERATIONS[name].media && !NOT_READ.includes(name),
  );
  const replies = await runBatch<OperationName, [OperationName, Reply]>(connection, names, {
    step: 'checking',
    parallel: readsAtOnce(connection),
    async work(name) {
      const { path: pattern } = OPERATIONS[name];
      const item = pattern.includes('{id}') && (pattern.includes('/blog/') ? artigo : midia);
      const path = {
        ...(place && placePath(place)),
        ...(item && itemPath(item)),
        username: session.username ?? '',
      };
      const query = pattern.endsWith('/find') ? { pag_atual: 1, pag_tamanho: SAMPLE } : undefined;
      return [name, await client.api.call(name, { path, query }, (json) => ({ json }))];
    },
    stops: ({ kind }) => kind === 'interrupted',
    failed: (name, { kind }) => [name, { error: kind === 'bad_reference' ? 'not asked' : `failed: ${kind}` }],
  });
  return new Map(replies);
}

function routeOf({ method, path, body, slots }: Endpoint): string {
  const inputs = slots
    .filter(({ place }) => place !== 'path')
    .map(({ name, place, isRequired }) => `${place}:${name}${isRequired ? '' : '?'}`);
  return [method, path, ...(body ? [`(${body})`] : []), ...inputs].join(' ');
}

function routeWordsOf(endpoints: Endpoint[] = []): Set<string> {
  return new Set(
    endpoints.flatMap(({ path, slots }) => [...path.split('/'), ...slots.map(({ name }) => name)]),
  );
}

function textsIn(json: unknown): string[] {
  if (typeof json === 'string') return [json.toLowerCase()];
  return isList(json) || isObject(json) ? Object.values(json).flatMap(textsIn) : [];
}

interface Names {
  /** Every text that the replies hold. */
  values: Set<string>;
  /** The words of the mucua's own description of its API. */
  described: Set<string>;
}

/** The keys and types that `samples` have between them. A key that could be somebody's word becomes `*`. */
function shapeOf(samples: unknown[], names: Names): unknown {
  const lists = samples.filter(isList);
  const fields = new Map<string, unknown[]>();
  const objects = samples.filter(isObject);
  for (const object of objects) {
    const isRecord = Object.keys(object).some((key) => RECORD_KEYS.test(key));
    for (const [key, value] of Object.entries(object)) {
      const isField = isRecord && /^[a-z][a-z_]*$/.test(key) && !names.values.has(key);
      const shown = isField || RECORD_KEYS.test(key) || names.described.has(key) ? key : '*';
      const values = fields.get(shown) ?? [];
      fields.set(shown, values).get(shown)?.push(value);
    }
  }
  const plain = [...new Set(samples.filter((each) => !isList(each) && !isObject(each)).map(typeOf))];
  const shapes = [
    ...(plain.length > 0 ? [plain.sort().join(' | ')] : []),
    ...(lists.length > 0 ? [lists.some(({ length }) => length) ? [shapeOf(lists.flat(), names)] : []] : []),
    ...(objects.length > 0
      ? [Object.fromEntries([...fields].map(([key, values]) => [key, shapeOf(values, names)]))]
      : []),
  ];
  return shapes.length === 1 ? shapes[0] : { one_of: shapes };
}

/** The form of a checksum or a time settles a guess, and tells nothing of its value. */
function typeOf(value: unknown): string {
  if (typeof value !== 'string') return value === null ? 'null' : typeof value;
  if (/^\d{4}-\d\d-\d\dT/.test(value)) return /(Z|[+-]\d\d:?\d\d)$/.test(value) ? 'time with zone' : 'time';
  const sum = readSum(value);
  return sum ? `${value.includes('--') ? 'annex key' : 'hex'} like ${sum.algorithm}` : 'string';
}

import { isDeepStrictEqual } from 'node:util';
import type { Endpoint } from '../domain/endpoint.js';
import { Failure } from '../domain/failure.js';
import type { Place } from '../domain/saber.js';
import { PLACE_VALUES, type Plan } from '../sdk/adapt/bind.js';
import { describeMucua, type Description } from '../sdk/adapt/describe.js';
import { rewrite } from '../sdk/adapt/rewrite.js';
import { addressOf, type CallSupport, supportFor } from '../sdk/adapt/support.js';
import { WANTS } from '../sdk/adapt/wants.js';
import type { Adapter, Api, Call } from '../sdk/api.js';
import { type OperationName, OPERATIONS } from '../sdk/operations.js';
import { placePath } from '../sdk/resources/saberes.js';
import type { MucuaFolders } from '../store/folders.js';
import type { Profile } from '../store/settings.js';
import { descriptionFile } from '../store/small-files.js';
import type { Connection } from './connection.js';

/** After an upgrade, a mucua may ignore a renamed field with no error. So its description is read again each day. */
const CACHED_FOR_MS = 24 * 3_600_000;
/** A run of 404s for missing records must not fetch the document each time. */
const FRESH_FOR_MS = 60_000;

/** Asks the mucua for its description, and caches the answer for later runs. */
export async function learnDescription(api: Api, folders: MucuaFolders): Promise<Description> {
  const description = await describeMucua(api);
  const { endpoints, isCertain } = description;
  if (isCertain) descriptionFile(folders).write({ endpoints, readAt: new Date().toISOString() });
  return description;
}

/**
 * Fits uncertain calls to the mucua's description of its API, and applies the profile's `operations.NAME` settings.
 * `findPlace` is asked when an endpoint requires a galaxia or a mucua that our own call does not name.
 */
export function adapterFor(
  profile: Profile,
  folders: MucuaFolders,
  findPlace: (api: Api) => Promise<Place>,
): Adapter {
  let known: { endpoints?: Endpoint[] } | undefined;
  let fetchedAt = -Infinity;
  let fetching: Promise<void> | undefined;
  const lastSent = new Map<OperationName, CallSupport>();

  const support = (name: OperationName): CallSupport =>
    supportFor(name, known?.endpoints, profile.operations?.[name]);

  async function fetchDescription(api: Api): Promise<void> {
    if (performance.now() - fetchedAt < FRESH_FOR_MS) return;
    fetching ??= learnDescription(api, folders)
      .then((description) => {
        known ??= {};
        if (!description.isCertain) return;
        known = description;
        fetchedAt = performance.now();
      })
      .finally(() => (fetching = undefined));
    await fetching;
  }

  async function adapt(name: OperationName, call: Call, api: Api): Promise<Call> {
    const override = profile.operations?.[name];
    if (!WANTS[name]) return override ? { ...call, ...addressOf(override) } : call;

    // A call that the specification names is tried unchanged before any document is fetched.
    const { evidence, optional } = OPERATIONS[name];
    const needsSupport = evidence === 'guess' || optional === true || override !== undefined;
    known ??= cachedDescription(folders);
    if (needsSupport && (!known || (support(name).status === 'missing' && !optional)))
      await fetchDescription(api);

    const chosen = support(name);
    lastSent.set(name, chosen);
    if (chosen.rivals)
      throw new Failure('ambiguous_call', {
        operation: name,
        calls: chosen.rivals.join(', '),
        server: api.site,
      });
    if (needsSupport && chosen.status === 'missing')
      throw new Failure('not_offered', { operation: name, call: chosen.call, server: api.site });
    if (!chosen.plan) return call;
    const place = lacksPlace(call, chosen.plan) && placePath(await findPlace(api));
    return rewrite({ ...call, values: { ...place, ...call.values } }, chosen.plan);
  }

  async function reconsider(name: OperationName, api: Api): Promise<boolean> {
    const before = lastSent.get(name);
    if (!before) return false;
    await fetchDescription(api);
    const { plan, rivals } = support(name);
    return rivals !== undefined || !isDeepStrictEqual(plan, before.plan);
  }

  async function describes(name: OperationName, api: Api): Promise<boolean> {
    known ??= cachedDescription(folders);
    if (!known) await fetchDescription(api);
    return ['confirmed', 'adapted'].includes(support(name).status);
  }

  return Object.assign(adapt, { reconsider, describes });
}

/** Fetches the description now, so that an edit need not wait for it. A failure is ignored: the edit will report it. */
export async function prefetchDescription({ client: { api } }: Connection): Promise<void> {
  await api.link.adapter?.describes?.('updateMidia', api.using({ waitSeconds: 0 })).catch(() => undefined);
}

function cachedDescription(folders: MucuaFolders): { endpoints?: Endpoint[] } | undefined {
  const cached = descriptionFile(folders).read();
  return cached && Math.abs(Date.now() - Date.parse(cached.readAt)) < CACHED_FOR_MS ? cached : undefined;
}

function lacksPlace({ values }: Call, { bindings }: Plan): boolean {
  return bindings.some(
    ({ value, isRequired }) => isRequired && PLACE_VALUES.includes(value) && !values[value],
  );
}

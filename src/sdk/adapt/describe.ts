import { API_PREFIX } from '../../domain/address.js';
import type { Endpoint } from '../../domain/endpoint.js';
import { isFailure } from '../../domain/failure.js';
import type { Api } from '../api.js';
import { readJson } from '../http/replies.js';
import { endpointsOf } from './document.js';

const DOCUMENT = '/openapi.json';

export interface Description {
  /** Absent when the mucua does not describe itself. */
  endpoints?: Endpoint[];
  /** False when a portal or a passing fault may have hidden the document. */
  isCertain: boolean;
}

/** An outage under the API is a failure, not an absence: a write must not rest on a guess because of it. */
export async function describeMucua(api: Api): Promise<Description> {
  let isCertain = true;
  const underApi = await read(api, API_PREFIX + DOCUMENT).catch((error: unknown) => {
    if (isFailure(error, 'not_the_mucua', 'server_error')) isCertain = false;
    else if (
      !isFailure(error, 'not_found', 'no_api', 'not_allowed', 'rejected', 'bad_reply', 'reply_too_big')
    )
      throw error;
    return undefined;
  });
  // The root usually answers with the web page, and may be down while the API is up.
  const endpoints =
    underApi ??
    (await read(api.using({ waitSeconds: 0 }), DOCUMENT).catch((error: unknown) => {
      if (!isFailure(error) || error.kind === 'interrupted') throw error;
      if (isFailure(error, 'unreachable', 'timed_out')) isCertain = false;
      return undefined;
    }));
  return { endpoints, isCertain: isCertain || endpoints !== undefined };
}

function read(api: Api, target: string): Promise<Endpoint[] | undefined> {
  return api.send({ method: 'GET', target, anonymous: true }, async (reply, request) =>
    endpointsOf(await readJson(reply, request, api.site)),
  );
}

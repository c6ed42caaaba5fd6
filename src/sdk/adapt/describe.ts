import { API_PREFIX } from '../../domain/address.js';
import type { Endpoint } from '../../domain/endpoint.js';
import { type Failure, isFailure } from '../../domain/failure.js';
import type { Api } from '../api.js';
import { readJson } from '../http/replies.js';
import { throughOutage } from '../http/retry.js';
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
  // A web page in its place is not worth waiting out: some proxies serve one for every unknown path.
  const isDown = (error: unknown): error is Failure =>
    isFailure(error, 'unreachable', 'api_down', 'timed_out');
  const attempt = (): Promise<Endpoint[] | undefined> => read(api, API_PREFIX + DOCUMENT);
  const underApi = await throughOutage(attempt, api.scope, isDown).catch((error: unknown) => {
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
    (await read(api, DOCUMENT).catch((error: unknown) => {
      if (!isFailure(error) || error.kind === 'interrupted') throw error;
      if (isDown(error)) isCertain = false;
      return undefined;
    }));
  return { endpoints, isCertain: isCertain || endpoints !== undefined };
}

function read(api: Api, target: string): Promise<Endpoint[] | undefined> {
  return api
    .using({ waitSeconds: 0 })
    .send({ method: 'GET', target, anonymous: true }, async (reply, request) =>
      endpointsOf(await readJson(reply, request, api.site)),
    );
}

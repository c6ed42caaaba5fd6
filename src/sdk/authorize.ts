import { Failure, isFailure } from '../domain/failure.js';
import type { Api } from './api.js';
import { changesState, exchange, isSessionCheck, type RawRequest, type Reader } from './exchange.js';
import { readJson } from './http/replies.js';
import { throughOutage } from './http/retry.js';

/** Sends with the token, and once more with another if the mucua no longer accepts it. */
export async function sendAuthorized<T>(api: Api, request: RawRequest, read: Reader<T>): Promise<T> {
  const { link, scope } = api;
  const sendWith = (token?: string): Promise<T> =>
    exchange(link.transport, request, { token, signal: scope.signal }, read);
  if (request.anonymous) return sendWith();
  const credentials = scope.credentials ?? link.credentials;
  const needsLogin = Boolean(request.member ?? scope.asMember);
  let token = await credentials.token(scope);
  if (!token && needsLogin) throw new Failure('login_needed', {});

  for (let isFirst = true; ; isFirst = false) {
    try {
      return await sendWith(token);
    } catch (error) {
      if (!isFailure(error, 'not_allowed')) throw error;
      if (!token) throw new Failure('login_needed', {});
      // A missing role answers 401 too, so only the mucua can say whether the session has ended.
      if (!isSessionCheck(request) && (await isAccepted(api, token))) throw error;
      token = isFirst ? await credentials.replace(token, scope) : undefined;
      if (!token && (needsLogin || changesState(request) || !isFirst)) throw new Failure('session_ended', {});
    }
  }
}

async function isAccepted(api: Api, token: string): Promise<boolean> {
  const { link, scope, site } = api;
  const request = await api.prepare('logged', {});
  const check = (): Promise<unknown> =>
    exchange(link.transport, request, { token, signal: scope.signal }, (reply, sent) =>
      readJson(reply, sent, site),
    );
  try {
    await throughOutage(check, scope);
    return true;
  } catch (error) {
    if (isFailure(error, 'not_allowed', 'not_found')) return false;
    throw error;
  }
}

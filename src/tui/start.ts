import { Failure } from '../domain/failure.js';

export function startScreens(request: unknown): Promise<void> {
  return Promise.reject(new Failure('needs_terminal', {}, { cause: request }));
}

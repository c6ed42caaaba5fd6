import type { App } from '../app.js';

/** Wraps what only members may do: a visitor is taken to the login, and comes back to the same screen. */
export function forMembers(app: App, act: () => unknown): () => unknown {
  return () => (app.connection.session.username === undefined ? app.navigation.go('login') : act());
}

import { onTestFinished } from 'vitest';
import { connect } from '../../src/engine/connect.js';
import { chooseTarget } from '../../src/engine/target.js';
import { openStore } from '../../src/store/store.js';

/** What a command run by `bbx`, a user from `newUser`, would be given: for calling use cases directly. */
export async function connectionOf(
  bbx,
  { env = {}, signal = new AbortController().signal, ...choices } = {},
) {
  const host = { env: { ...bbx.env, ...env }, cwd: bbx.cwd, signal };
  const store = openStore(host.env);
  const target = chooseTarget(choices, host, await store.settings.read());
  const connection = await connect({ host, store, target, choices: { waitSeconds: 0, ...choices } });
  onTestFinished(() => connection.close());
  return connection;
}

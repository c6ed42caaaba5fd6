import { isFailure } from '../../../domain/failure.js';
import { explain } from '../../../present/explain.js';
import type { Connection } from '../../../usecases/core/connection.js';
import type { Choices } from '../../../usecases/core/target.js';
import { knock } from '../../../usecases/setup/index.js';
import type { Invocation } from '../../invocation.js';
import { agrees, canPrompt } from '../../prompt.js';

/** Makes sure that a mucua answers there. At a terminal, it offers to trust an unknown certificate. */
export async function reach(invocation: Invocation, overrides: Choices): Promise<Connection> {
  const { output, words } = invocation;
  const connection = await invocation.connection(overrides);
  try {
    await knock(connection);
  } catch (error) {
    if (!isFailure(error, 'certificate_untrusted') || !canPrompt(invocation)) throw error;
    output.say(explain(error, words).message);
    if (!(await agrees(invocation, words.t('login.ask_trust'), '--trust'))) throw error;
    return invocation.connection({ ...overrides, trust: error.facts.fingerprint });
  }
  return connection;
}

import { isWebAddress } from '../../../domain/address.js';
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure, isFailure } from '../../../domain/failure.js';
import type { Choices } from '../../../engine/target.js';
import { wordsFor } from '../../../present/i18n.js';
import type { Invocation } from '../../invocation.js';

/** The one place that falls back to the practice mucua, so that a first run has something to show. */
export async function screens(invocation: Invocation): Promise<ExitCode> {
  const { host, args, output, settings, isSlow, choices, t } = invocation;
  const [route] = args;
  const namesMucua = choices.server ?? choices.profile ?? (choices.demo || undefined);
  const address: Choices = route && isWebAddress(route) && !namesMucua ? { server: route } : {};
  const hasMucua = invocation.target(address) !== undefined;
  const overrides = hasMucua ? address : { demo: true };
  const isFirstRun = !hasMucua && Object.keys(settings.profiles).length === 0;

  if (host.stdin.isTTY && host.stdout.isTTY && host.env.TERM !== 'dumb' && output.format !== 'json') {
    // Keys typed while the screens load then wait for them, unechoed.
    host.stdin.setRawMode?.(true);
    try {
      const connection = await invocation.silentConnection(overrides);
      const first = route ?? (isFirstRun ? 'welcome' : undefined);
      // The screens can move to another mucua, so their advice takes no flags from this command line.
      const words = wordsFor(invocation.words.locale);
      await invocation.openScreens({ connection, words, settings, isSlow, route: first });
      return EXIT.done;
    } catch (error) {
      // Ctrl+C is a way to leave, and there is nothing to run again.
      if (isFailure(error, 'interrupted')) return EXIT.interrupted;
      throw error;
    } finally {
      if (host.stdin.readable) host.stdin.setRawMode?.(false);
    }
  }
  if (route) throw new Failure('needs_terminal', {});
  const connection = await invocation.connection(overrides);
  if (connection.target.isPractice) output.note(t('demo.fallback'));
  const { printPage } = await import('../search/search.js');
  await printPage(invocation, connection, { kind: 'midia' });
  return EXIT.done;
}

import { toFailure } from '../../domain/failure.js';
import type { Explanation } from '../../present/explain.js';
import type { App } from '../app.js';
import type { TextDialog } from '../state/dialogs.js';
import { advise } from './advice.js';

/** Asks until `read` takes the answer. One that it refuses stays in the dialog, with the reason. */
export async function askUntilValid<T>(
  app: App,
  title: string,
  { initial = '', ...looks }: Partial<Pick<TextDialog, 'initial' | 'text' | 'known'>>,
  read: (typed: string) => T | Promise<T>,
): Promise<T | undefined> {
  let typed: string | undefined = initial;
  let refusal: Explanation | undefined;
  for (;;) {
    typed = await app.dialogs.ask(title, typed, { ...looks, refusal });
    if (typed === undefined) return undefined;
    try {
      return await read(typed);
    } catch (error) {
      const failure = toFailure(error);
      refusal = advise(failure, app.words.get());
      // A secret that was pasted by mistake must not stay on view.
      if (failure.kind === 'private_key') typed = '';
    }
  }
}

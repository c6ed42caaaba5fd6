import { useEffect, useState } from 'react';
import { draftFile } from '../../store/small-files.js';
import type { App } from '../app.js';
import type { Visit } from '../state/navigation.js';
import { useMemory, useScreen } from './context.js';

export type Values = Record<string, string>;

export interface DraftState {
  values: Values;
  /** Whether anything differs from what the form opened with. */
  isTouched: boolean;
  change(changes: Values): void;
  discard(): void;
}

/** For a form whose work is accepted on a later screen. */
export function discardDraft(app: App, { memory }: Visit, form: string): void {
  const file = draftFile(app.connection.folders, form);
  memory.delete(`draft ${form}`);
  app.saver.soon(file.path, () => file.remove());
}

export function changedValues(values: Values, initial: Values): Values {
  return Object.fromEntries(
    Object.entries(values).filter(([name, value]) => value !== (initial[name] ?? '')),
  );
}

/**
 * What is typed into a form. Only the changes are held, so that an old draft never undoes someone else's
 * edit to another field. With a `form` name they also reach the disk, all but the `secrets`.
 */
export function useDraft(form: string | undefined, initial: Values, secrets: string[]): DraftState {
  const { app, t } = useScreen();
  const [file] = useState(() => (form ? draftFile(app.connection.folders, form) : undefined));
  const [found, setFound] = useState<Error | 'restored'>();
  const [changes, setChanges] = useMemory<Values>(`draft ${form}`, () => {
    app.saver.flush();
    try {
      const saved = file?.read()?.values;
      if (saved) queueMicrotask(() => setFound('restored'));
      return saved ?? {};
    } catch (error) {
      queueMicrotask(() => setFound(error as Error));
      return {};
    }
  });
  useEffect(() => {
    if (found === 'restored') app.say('plain', t('form.draft_restored'));
    else if (found) app.fail(found);
  }, [app, found, t]);

  function keep(all: Values): void {
    const differing = changedValues(all, initial);
    const saved = Object.entries(differing).filter(([name]) => !secrets.includes(name));
    setChanges(differing);
    if (!file || !form) return;
    app.saver.soon(file.path, () =>
      saved.length > 0 ? file.write({ form, values: Object.fromEntries(saved) }) : file.remove(),
    );
  }

  return {
    values: { ...initial, ...changes },
    isTouched: Object.keys(changes).length > 0,
    change: (more) => keep({ ...changes, ...more }),
    discard: () => keep({}),
  };
}

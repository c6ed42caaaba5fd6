import type { ReactNode } from 'react';
import { type ListedKey, parseKeys } from '../../../domain/ssh-key.js';
import { authorizedKeys, authorizeKeys, keysToAdd, ownKey } from '../../../features/network/keys.js';
import { wrap } from '../../../present/columns.js';
import { safeLine } from '../../../present/safe.js';
import type { App } from '../../app.js';
import { askUntilValid } from '../../kit/ask.js';
import { useScreen } from '../../kit/context.js';
import { ListScreen } from '../../kit/list-screen.js';
import { useLoad } from '../../kit/use-load.js';

export function KeysScreen(): ReactNode {
  const { app, t, style, width } = useScreen();
  const own = useLoad('own', ownKey);
  const load = useLoad('authorized', authorizedKeys);

  function copy(): void {
    app.terminal.copy(safeLine(own.value?.line ?? ''));
    app.say('good', t('keys.copied'));
  }

  const ownLines = own.value
    ? [...sliced(safeLine(own.value.line), width), style.dim(own.value.fingerprint ?? '')]
    : [style.dim(t(own.failure ? 'monitor.unknown' : 'screen.loading'))];
  const show = ({ line }: ListedKey): Promise<void> =>
    app.dialogs.show(t('keys.public'), (room) => wrap(safeLine(line), room));
  return (
    <ListScreen
      title={t('keys.own')}
      intro={[...ownLines, '', style.bold(t('keys.authorized'))]}
      load={load}
      empty={{ text: t('keys.none'), hint: t('screen.add_hint') }}
      columns={[
        {
          header: t('keys.comment'),
          value: ({ comment }) => comment ?? t('keys.unreadable'),
          flexible: true,
        },
        {
          header: t('keys.fingerprint'),
          value: ({ fingerprint }) => fingerprint ?? '',
          dim: true,
          flexible: true,
        },
      ]}
      open={{ run: show }}
      aside={({ line }, room) => sliced(safeLine(line), room)}
      keys={() => [
        { keys: ['a'], label: t('key.authorize'), hint: true, run: () => authorize(app) },
        {
          keys: ['y'],
          label: t('key.copy_key'),
          command: 'keys show',
          hint: true,
          when: Boolean(own.value),
          run: copy,
        },
      ]}
    />
  );
}

function sliced(text: string, width: number): string[] {
  return text.match(new RegExp(`.{1,${width}}`, 'gu')) ?? [];
}

async function authorize(app: App): Promise<void> {
  const { connection } = app;
  const { t } = app.words.get();
  const answer = await askUntilValid(
    app,
    t('keys.authorized'),
    { text: t('keys.paste_here') },
    async (pasted) => {
      const keys = parseKeys(pasted);
      return { keys, unknown: await app.busy(keysToAdd(connection, keys)) };
    },
  );
  if (!answer) return;
  const [key] = answer.unknown;
  if (!key) return app.say('good', t('keys.already', { key: answer.keys[0]?.fingerprint }));
  const warning = `${key.fingerprint} ${key.comment}\n\n${t('keys.confirm', { count: 1 })}`;
  if (await app.confirm(t('keys.authorize_question'), t('keys.authorize'), warning)) {
    await app.finish(authorizeKeys(connection, [key]), t('keys.added', { key: key.fingerprint }));
  }
}

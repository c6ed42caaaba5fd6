import {
  checkProfileName,
  listProfiles,
  removeProfile,
  saveAsCurrentProfile,
  selectProfile,
} from '../../../features/setup/profiles.js';
import type { Invocation } from '../../invocation.js';
import { announceCurrent, reach } from './login.js';

export async function list({ store, output, t }: Invocation): Promise<void> {
  await output.list({
    rows: await listProfiles(store),
    columns: [
      { header: t('field.profile'), value: ({ name }) => name },
      { header: t('field.server'), value: ({ server }) => server, flexible: true },
      { header: t('field.username'), value: ({ username }) => username ?? '' },
      { header: '', value: ({ current }) => (current ? t('profiles.current') : '') },
    ],
    fields: ({ name, server, username, current }) => [name, server, username, current ? 'current' : ''],
    empty: t('profiles.none'),
  });
}

export async function add(invocation: Invocation): Promise<void> {
  const { args, choices, output, t } = invocation;
  if (choices.profile) checkProfileName(choices.profile);
  const connection = await reach(invocation, { server: args[0] });
  await saveAsCurrentProfile(connection);
  const facts = { profile: connection.target.name, server: connection.site };
  await output.done(t('profiles.added', facts), facts);
  announceCurrent(invocation, connection);
}

export async function use({ store, output, words, args: [name = ''] }: Invocation): Promise<void> {
  await selectProfile(store, name);
  await output.done(words.t('profiles.using', { name }), { profile: name });
}

export async function remove({ store, output, words, args: [name = ''] }: Invocation): Promise<void> {
  const { server } = await removeProfile(store, name);
  await output.done(words.t('profiles.removed', { name, server }), { profile: name, server });
}

import { connectToProfile } from '../../../engine/connect.js';
import { listProfiles } from '../../../features/setup/profiles.js';
import type { App } from '../../app.js';
import { agreesToStopJobs } from '../../frame/quit.js';

/** Reopens the screens on another saved mucua. The profile that commands use stays as it is. */
export async function switchProfile(app: App): Promise<void> {
  const { t } = app.words.get();
  const { store, target } = app.connection;
  const profiles = await app.lazy(listProfiles(store));
  if (profiles.every(({ name }) => name === target.name)) return app.say('plain', t('status.one_profile'));
  const options = profiles.map(({ name, server }) => ({ label: name, note: server, value: name }));
  const name = await app.dialogs.choose(t('field.profile'), options, { current: target.name });
  if (name === undefined || name === target.name) return;
  if (await agreesToStopJobs(app, t('status.switch')))
    app.reopen(await app.lazy(connectToProfile(app.connection, name)), 'status');
}

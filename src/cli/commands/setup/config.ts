import { parseLocale } from '../../../domain/locale.js';
import { checkSettingName, readSettings, writeSetting } from '../../../features/setup/config.js';
import { wordsFor } from '../../../present/i18n.js';
import { safeLine } from '../../../present/safe.js';
import type { Invocation } from '../../invocation.js';

export async function get(invocation: Invocation): Promise<void> {
  const { args, output, settings, t } = invocation;
  const [key] = args;
  const values = readSettings(settings, invocation.target()?.profile);
  if (key !== undefined) {
    checkSettingName(key);
    const value = values[key] ?? null;
    return output.text(safeLine(String(value ?? '')), { key, value });
  }
  await output.list({
    rows: Object.entries(values).map(([name, value]) => ({ key: name, value })),
    columns: [
      { header: t('config.key'), value: (row) => row.key },
      { header: t('config.value'), value: (row) => String(row.value ?? t('config.default')), flexible: true },
    ],
    fields: (row) => [row.key, row.value],
  });
}

export async function set(invocation: Invocation): Promise<void> {
  const { args, store, output } = invocation;
  const [key = '', value = ''] = args;
  await writeSetting(store, () => invocation.connection(), key, value);
  const chosen = key === 'locale' && parseLocale(value);
  const { t } = chosen ? wordsFor(chosen) : invocation;
  await output.done(t(value ? 'config.saved' : 'config.cleared', { key, value }), {
    key,
    value: value || null,
  });
}

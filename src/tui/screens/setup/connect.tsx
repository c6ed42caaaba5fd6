import type { ReactNode } from 'react';
import { isFailure } from '../../../domain/failure.js';
import { connectToServer } from '../../../engine/connect.js';
import type { Connection } from '../../../engine/connection.js';
import { checkNewAddress } from '../../../features/setup/login.js';
import { saveInProfile } from '../../../features/setup/profiles.js';
import type { App } from '../../app.js';
import { agreesToStopJobs } from '../../frame/quit.js';
import { useScreen } from '../../kit/context.js';
import { Form } from '../../kit/form.js';

/** The address, then the certificate if it is unknown. The screens then reopen on that mucua, at its login. */
export function ConnectScreen(): ReactNode {
  const { app, t } = useScreen();

  async function connect(address: string, asking: Connection): Promise<boolean> {
    if (!(await agreesToStopJobs(app, t('connect.submit')))) return false;
    const connection = await reach(app, asking, address);
    if (!connection) return false;
    app.reopen(connection, connection.session.username === undefined ? 'login?connected' : 'archive');
    return true;
  }

  return (
    <Form
      title={t('route.connect')}
      fields={[{ name: 'address', label: t('connect.address'), required: true, hint: t('connect.hint') }]}
      submitLabel={t('connect.submit')}
      onSubmit={({ address = '' }, asking) => connect(address, asking)}
    />
  );
}

/** A saved connection to a mucua that answers. `undefined` when its certificate was not accepted. */
async function reach(
  app: App,
  asking: Connection,
  address: string,
  trust?: string,
): Promise<Connection | undefined> {
  const { t } = app.words.get();
  const connection = await connectToServer(asking, address, trust);
  try {
    await checkNewAddress(connection, asking);
    await saveInProfile(connection, connection.target.profile);
    return connection;
  } catch (error) {
    await connection.close();
    if (!isFailure(error, 'certificate_untrusted')) throw error;
    const { server, fingerprint } = error.facts;
    // In two halves, so that no pair of digits is broken over a line.
    const text = `${t('connect.certificate_why', { server })}\n\n${fingerprint.slice(0, 48)}\n${fingerprint.slice(48)}`;
    const isTrusted = await app.confirm(t('connect.certificate'), t('connect.trust'), text);
    return isTrusted ? reach(app, asking, address, fingerprint) : undefined;
  }
}

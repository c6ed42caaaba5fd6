import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { codeOf, Failure } from '../../../domain/failure.js';
import { practiceFolder } from '../../../engine/connection.js';
import { PRACTICE } from '../../../engine/target.js';
import { mucuaFolders } from '../../../store/folders.js';
import type { Invocation } from '../../invocation.js';
import type { DEMO_OPTIONS } from './definitions.js';

export async function demo({
  host,
  store,
  options,
  output,
  t,
}: Invocation<typeof DEMO_OPTIONS>): Promise<void> {
  const port = options.port ?? 0;
  const { reset, as: member } = options;
  const folder = practiceFolder(store) + (member ? `-${member}` : '');
  const server = await host.startPractice({ folder, port, reset, member }).catch((error: unknown) => {
    throw ['EADDRINUSE', 'EACCES'].includes(codeOf(error) ?? '') && port
      ? new Failure('port_taken', { port })
      : error;
  });
  try {
    if (reset) {
      const { state, cache } = mucuaFolders(store.folders, member ? server.url : PRACTICE);
      for (const folder of [state, cache]) rmSync(folder, { recursive: true, force: true });
    }
    await output.text(server.url, { url: server.url, ...server.account });
    output.note(t('demo.serving', server.account));
    if (!host.signal.aborted) await once(host.signal, 'abort');
  } finally {
    await server.close();
  }
}

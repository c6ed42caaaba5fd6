import { join } from 'node:path';
import type { MucuaFolders } from './folders.js';
import { CacheFile } from './json-file.js';

const PEDIDOS_SEEN_VERSION = 1;

/** When each pending pedido was first seen, by smid, in milliseconds on this computer's clock. */
export function pedidosSeenFile({ cache }: MucuaFolders): CacheFile<{ since?: Record<string, number> }> {
  return new CacheFile(join(cache, 'pedidos-seen.json'), PEDIDOS_SEEN_VERSION);
}

import type { Api } from '../api.js';

export class SyncCalls {
  constructor(private readonly api: Api) {}

  /** Exchanges records, not files, over the galaxia's rotas. It may take an hour, in silence. */
  galaxia(galaxia: string): Promise<void> {
    return this.api.act('syncGalaxia', { path: { g: galaxia } });
  }
}

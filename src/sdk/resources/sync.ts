import type { Api } from '../api.js';

export class SyncCalls {
  constructor(private readonly api: Api) {}
}

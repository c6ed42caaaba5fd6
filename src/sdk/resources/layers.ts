import type { Api } from '../api.js';

export class LayerCalls {
  constructor(private readonly api: Api) {}
}

import type { Api } from '../api.js';

export class KeyCalls {
  constructor(private readonly api: Api) {}
}

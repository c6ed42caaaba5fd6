import type { Api } from '../api.js';

export class MocambolaCalls {
  constructor(private readonly api: Api) {}
}

import type { Api } from '../api.js';

export class RotaCalls {
  constructor(private readonly api: Api) {}
}

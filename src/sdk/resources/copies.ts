import type { Api } from '../api.js';

export class CopyCalls {
  constructor(private readonly api: Api) {}
}

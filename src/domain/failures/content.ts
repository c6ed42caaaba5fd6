import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const contentFailures = {
  bad_picture: kind<{ megapixels: number }>(EXIT.failed),
};

import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const screensFailures = {
  unknown_route: kind<{ route: string }>(EXIT.usage),
};

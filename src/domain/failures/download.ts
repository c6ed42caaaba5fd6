import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const downloadFailures = {
  nothing_to_download: kind(EXIT.usage),
};

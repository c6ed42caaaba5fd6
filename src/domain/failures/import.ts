import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const importFailures = {
  file_empty: kind<{ path: string }>(EXIT.usage),
  not_a_file: kind<{ path: string }>(EXIT.usage),
};

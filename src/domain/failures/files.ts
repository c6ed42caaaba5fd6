import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const filesFailures = {
  position_unknown: kind<{ path: string }>(EXIT.failed),
  gps_or_strip: kind(EXIT.usage),
  bad_encoding: kind<{ value: string }>(EXIT.usage),
  bad_glob: kind<{ value: string }>(EXIT.usage),
  front_matter_too_long: kind<{ limit: number }>(EXIT.usage),
  sheet_too_large: kind<{ path: string; cells: number }>(EXIT.usage),
  publica_flag: kind<{ flag: string; ours: string }>(EXIT.usage),
};

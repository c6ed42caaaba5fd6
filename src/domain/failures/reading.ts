import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const readingFailures = {
  bad_since: kind<{ value: string }>(EXIT.usage),
  bad_timetable: kind<{ value: string }>(EXIT.usage),
  listing_broken: kind(EXIT.failed),
};

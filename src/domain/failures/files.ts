import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const filesFailures = {
  position_unknown: kind<{ path: string }>(EXIT.failed),
  bad_encoding: kind<{ value: string }>(EXIT.usage),
  bad_glob: kind<{ value: string }>(EXIT.usage),
  front_matter_too_long: kind<{ limit: number }>(EXIT.usage),
  sheet_too_large: kind<{ path: string; cells: number }>(EXIT.usage),
  file_empty: kind<{ path: string }>(EXIT.usage),
  program_missing: kind<{ program: string; package: string }>(EXIT.usage),
  program_broken: kind<{ program: string; detail: string }>(EXIT.failed),
  program_stuck: kind<{ program: string; seconds: number }>(EXIT.failed),
  video_incomplete: kind<{ url: string }>(EXIT.failed),
  not_played: kind<{ player: string; detail: string }>(EXIT.failed),
  not_fetched: kind<{ url: string; detail: string }>(EXIT.failed),
  many_videos: kind<{ url: string }>(EXIT.usage),
  bad_front_matter: kind<{ detail: string }>(EXIT.usage),
  sheet_format: kind<{ path: string }>(EXIT.usage),
  sheet_password: kind<{ path: string }>(EXIT.usage),
  sheet_empty: kind<{ path: string }>(EXIT.usage),
  sheet_open_quote: kind<{ path: string; row: number }>(EXIT.usage),
  sheet_lacks_file: kind<{ path: string; found: string }>(EXIT.usage),
  sheet_lacks_item: kind<{ path: string; found: string }>(EXIT.usage),
  sheet_lacks_column: kind<{ path: string; header: string; found: string }>(EXIT.usage),
};

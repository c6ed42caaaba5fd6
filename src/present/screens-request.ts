import type { Connection } from '../engine/connection.js';
import type { Settings } from '../store/settings.js';
import type { Words } from './i18n.js';

/** What the commands hand to the screens. */
export interface ScreensRequest {
  connection: Connection;
  words: Words;
  settings: Settings;
  isSlow: boolean;
  route?: string;
}

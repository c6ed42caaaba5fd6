export { downloadItems, type DownloadOutcome, type DownloadResult } from './run.js';

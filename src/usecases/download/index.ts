export { downloadItems, type DownloadOutcome, type DownloadResult } from './run.js';

export { fetchFile, type ItemFile } from './fetch.js';
export { nameFor } from './folder.js';

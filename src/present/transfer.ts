import type { TransferProgress } from '../domain/rate.js';
import type { Words } from './i18n.js';

/** `3/60 · 1,2 MB/40 MB · 210 kB/s · 3 min 05 s left` */
export function transferSummary(
  progress: TransferProgress,
  rate: number | undefined,
  { t, format }: Words,
): string {
  const { files, totalFiles, bytes, totalBytes } = progress;
  return [
    `${format.number(files)}/${format.number(totalFiles)}`,
    totalBytes ? `${format.bytes(bytes)}/${format.bytes(totalBytes)}` : bytes > 0 && format.bytes(bytes),
    rate && `${format.bytes(rate)}/s`,
    rate && totalBytes && t('progress.left', { seconds: (totalBytes - bytes) / rate }),
  ]
    .filter(Boolean)
    .join(' · ');
}

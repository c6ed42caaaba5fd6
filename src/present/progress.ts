import type { Pace, Progress } from '../domain/progress.js';
import type { Words } from './i18n.js';

/** `3/60 · 1,2 MB/40 MB · 210 kB/s · 3 min 05 s left`, or `Listing the archive… 300/3,000`. `bar` precedes the count. */
export function progressText(
  { step, name, done, total, bytes, totalBytes, secondsLeft }: Progress,
  { bytesPerSecond: rate, secondsLeft: left = secondsLeft }: Pace,
  { t, format }: Words,
  bar = '',
): string {
  const count = `${bar} ${(total ? [done, total] : done ? [done] : []).map(format.number).join('/')}`.trim();
  const parts =
    bytes === undefined
      ? [`${t(`step.${step}`, { name })} ${count}`.trim()]
      : [
          count,
          totalBytes
            ? `${format.bytes(bytes)}/${format.bytes(totalBytes)}`
            : bytes > 0 && format.bytes(bytes),
          rate && `${format.bytes(rate)}/s`,
        ];
  return [...parts, left && t('progress.left', { seconds: left })].filter(Boolean).join(' · ');
}

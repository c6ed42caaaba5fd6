import { safeJson } from '../present/safe.js';
import type { Output } from './output.js';

const ENTRIES_A_WRITE = 100;

/** Prints `{[key]: entries, ...rest}` as `output.json` would, without holding the whole text. */
export async function printJsonList<Entry>(
  output: Output,
  [key, entries]: [string, Iterable<Entry>],
  jsonOf: (entry: Entry) => unknown,
  rest: object,
): Promise<void> {
  if (output.isTerminal) return output.json({ [key]: Array.from(entries, jsonOf), ...rest });
  let text = `{${safeJson(key)}:[`;
  let count = 0;
  for (const entry of entries) {
    text += (count++ > 0 ? ',' : '') + safeJson(jsonOf(entry));
    if (count % ENTRIES_A_WRITE > 0) continue;
    await output.write(text);
    if (output.isClosed) return;
    text = '';
  }
  const origin = output.copiedAt && { source: 'cache', copied_at: output.copiedAt };
  await output.lines([`${text}],${safeJson({ ...rest, ...origin }).slice(1)}`]);
}

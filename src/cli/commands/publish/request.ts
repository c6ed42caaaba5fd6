import { Failure } from '../../../domain/failure.js';
import type { ImportRequest } from '../../../domain/import.js';
import { columnsFromFlags, fieldsFromFlags } from '../../field-values.js';
import type { Invocation } from '../../invocation.js';
import type { UPLOAD_OPTIONS } from './definitions.js';

const RATE = /^(\d+(?:[.,]\d+)?)\s*([kmg]?)(?:b(?:\/s)?)?$/i;
const SLOWEST_BYTES_PER_SECOND = 100;

export function requestFrom({
  args,
  options,
  words: { locale },
}: Invocation<typeof UPLOAD_OPTIONS>): ImportRequest {
  const sheet = options.sheet;
  if (args.length === 0 && !sheet) {
    throw new Failure('missing_argument', { name: '<paths>', help: 'bbx upload --help' });
  }
  if (options.column && !sheet) throw new Failure('flag_missing', { flag: '--sheet' });
  const rate = options.limitRate;
  return {
    paths: args,
    fields: fieldsFromFlags(options, locale),
    locale,
    sheet,
    columns: columnsFromFlags(options.column),
    group: options.group,
    usesGps: options.useGps,
    bytesPerSecond: rate === undefined ? undefined : bytesPerSecondIn(rate),
    report: options.report,
  };
}

/** `200k`, `1.5M` or plain bytes. As in curl, 0 is no limit. */
function bytesPerSecondIn(value: string): number | undefined {
  const [, amount = '', unit = ''] = RATE.exec(value.trim()) ?? [];
  const rate = parseFloat(amount.replace(',', '.')) * 1000 ** ['', 'k', 'm', 'g'].indexOf(unit.toLowerCase());
  if (rate === 0) return undefined;
  if (!(rate >= SLOWEST_BYTES_PER_SECOND)) throw new Failure('bad_rate', { value });
  return rate;
}

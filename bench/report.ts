import { cpus, release, type } from 'node:os';

export interface Row {
  work: string;
  value: number;
  unit: 'ms' | 'B' | 'B/s' | 'MB';
  /** In the same unit. With one, `limit` is a ratio to it. */
  baseline?: { name: string; value: number };
  limit: number;
}

const WIDTHS = [40, 11, 28, 8, 12];

export function isMet(row: Row): boolean {
  return scoreOf(row) <= row.limit;
}

export function headingLines(): string[] {
  const machine = `${cpus().length} × ${cpus()[0]?.model}, ${type()} ${release()}, Node ${process.version}`;
  return [machine, '', lineOf(['Work', 'Measured', 'Baseline', 'Ratio', 'Target', 'Verdict'])];
}

export function rowLine(row: Row): string {
  const { work, value, unit, baseline, limit } = row;
  const amount = (number: number): string => `${Math.round(number).toLocaleString('en')} ${unit}`;
  const excess = limit > 0 ? `${Math.ceil((scoreOf(row) / limit - 1) * 100)}%` : amount(value);
  return lineOf([
    work,
    amount(value),
    baseline ? `${amount(baseline.value)} ${baseline.name}` : '',
    baseline ? `${scoreOf(row).toFixed(limit < 1 ? 4 : 2)} ×` : '',
    `≤ ${baseline ? `${limit} ×` : amount(limit)}`,
    isMet(row) ? 'met' : `MISSED by ${excess}`,
  ]);
}

function scoreOf({ value, baseline }: Row): number {
  return value / (baseline?.value ?? 1);
}

function lineOf(cells: string[]): string {
  return cells.map((cell, index) => cell.padEnd(WIDTHS[index] ?? 0)).join('  ');
}

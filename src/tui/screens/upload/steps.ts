import { truncate, widthOf } from '../../../present/columns.js';
import type { Translate } from '../../../present/i18n.js';
import type { Style } from '../../../present/style.js';
import { spread } from '../../kit/lines.js';

const STEPS = ['choose', 'check', 'send'] as const;

/** The heading of each of an upload's three screens: `✓ Choose › [2 Check] › 3 Send (ctrl+s)`, and a note at the right. */
export function stepsLine(
  step: (typeof STEPS)[number],
  note: string,
  { t, style, width }: { t: Translate; style: Style; width: number },
): string {
  const current = STEPS.indexOf(step);
  const steps = STEPS.map((each, index) => {
    const name = t(`upload.step.${each}`);
    if (index === current) return style.accent(style.bold(`[${index + 1} ${name}]`));
    if (index < current) return style.good(`✓ ${name}`);
    return index === current + 1 ? `${index + 1} ${name} (ctrl+s)` : style.dim(`${index + 1} ${name}`);
  }).join(style.dim(' › '));
  return spread(steps, style.dim(truncate(note, width - widthOf(steps) - 2)), width);
}

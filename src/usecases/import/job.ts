import type { FieldName } from '../../domain/fields.js';
import type { Journal } from '../../store/journal.js';
import type { Comparison } from './compare.js';
import type { ImportPlan } from './plan.js';
import type { Inquiry } from './settle.js';

/** One run of an import. */
export interface Job extends Inquiry {
  plan: ImportPlan;
  journal: Journal;
  comparison: Comparison;
  /** Fields that were sent and did not come back. */
  unstored: Set<FieldName>;
}

export { type BackupOutcome, createBackup, existingBackup, isPartial } from './create/create.js';
export type { Gap } from './create/survey.js';
export { type Label, planRestore, type RestorePlan, type RestoreResult } from './restore/plan.js';
export { type Restored, restoreBackup } from './restore/run.js';
export { verifyBackup } from './verify.js';

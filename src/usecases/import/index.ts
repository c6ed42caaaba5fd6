export { countResults, type Entry, hasLocation, isPublic, type Reason } from './entry.js';
export {
  canContinue,
  type ImportDetails,
  listImports,
  type PastImport,
  showImport,
  unfinishedImports,
} from './past/history.js';
export { checkReportPath, writeReport } from './past/report.js';
export { undoImport, type Undone } from './past/undo.js';
export { VERDICTS, type Verified, verifyImport } from './past/verify.js';
export { type ImportPlan, planImport, type PlanSummary, summarize } from './plan/plan.js';
export { revisePlan } from './plan/revise.js';
export { withCleanCopy } from './run/prepare.js';
export { type Recreated, recreatedItems, recreateItems, type Recreation } from './run/recreate.js';
export { removeRecreated } from './run/remove-recreated.js';
export { type ImportReport, type Notice, runImport } from './run/run.js';
export { sendToItem } from './run/send.js';

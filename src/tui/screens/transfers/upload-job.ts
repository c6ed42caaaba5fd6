import { basename } from 'node:path';
import type { ImportRequest } from '../../../domain/import-request.js';
import { entryReason, reportWarnings, tallyText } from '../../../present/import.js';
import { safeLine } from '../../../present/safe.js';
import { type ImportPlan, planImport, runImport } from '../../../usecases/import/index.js';
import type { App } from '../../app.js';

export function uploadTitle({ paths, sheet }: ImportRequest): string {
  return [...(sheet ? [sheet] : []), ...paths].map((path) => basename(path)).join(', ');
}

/** Runs an import in the background. A retry plans afresh, and so sends only what is still missing. */
export function startUpload(app: App, request: ImportRequest, shown?: ImportPlan, pastId?: string): void {
  let unused = shown;
  let id = pastId;
  app.jobs.start({
    kind: 'upload',
    title: uploadTitle(request),
    subject: () => id,
    async run(connection) {
      const plan = unused ?? (await planImport(connection, request, { isHurried: true }));
      unused = undefined;
      const outcome = await runImport(connection, plan);
      const { entries, stoppedBy } = outcome;
      const failed = entries.filter(
        ({ result, reason }) => result === 'failed' && reason?.is !== 'not_reached',
      );
      id = outcome.id ?? id;
      return {
        isClean: !stoppedBy && failed.length === 0,
        stoppedBy,
        summary: (words) => [`${tallyText(entries, words)}.`, ...reportWarnings(outcome, words)].join(' '),
        details: (words) => failed.map((entry) => `${safeLine(entry.path)}: ${entryReason(entry, words)}`),
      };
    },
  });
}

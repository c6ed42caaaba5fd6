import { basename } from 'node:path';
import { Failure } from '../../../domain/failure.js';
import type { ImportRequest } from '../../../domain/import-request.js';
import type { Entry } from '../../../features/upload/entry.js';
import { planImport, type Planned } from '../../../features/upload/plan.js';
import { runImport } from '../../../features/upload/upload.js';
import { alikeTexts, complaintIn } from '../../../present/alike.js';
import type { Words } from '../../../present/i18n.js';
import { safeLine } from '../../../present/safe.js';
import { gateTally, verdictText } from '../../../present/upload/gate.js';
import { entryReason, tallyText } from '../../../present/upload/upload.js';
import { reportWarnings } from '../../../present/upload/warnings.js';
import type { App } from '../../app.js';
import { advise } from '../../kit/advice.js';

export function uploadTitle({ paths, sheet }: ImportRequest): string {
  return [...(sheet ? [sheet] : []), ...paths].map((path) => basename(path)).join(', ');
}

interface UploadStart {
  /** The plan that was reviewed. */
  shown?: Planned;
  pastId?: string;
}

/** Runs an import in the background. A retry plans afresh, and so sends only what is still missing. */
export function startUpload(app: App, request: ImportRequest, { shown, pastId }: UploadStart = {}): number {
  let unused = shown;
  let id = pastId;
  const table = { plan: shown?.plan, ended: new Map<string, Entry>() };
  const onResult = (entry: Entry): void => void table.ended.set(entry.path, { ...entry });
  return app.jobs.start({
    kind: 'upload',
    title: uploadTitle(request),
    subject: () => id,
    table,
    async run(connection) {
      const { plan, survey } = unused ?? (await planImport(connection, request, { isHurried: true }));
      unused = undefined;
      table.plan ??= plan;
      const outcome = await runImport(connection, plan, { survey, onResult });
      const { entries, stoppedBy } = outcome;
      const failed = entries.filter(
        ({ result, reason }) => result === 'failed' && reason?.is !== 'not_reached',
      );
      id = outcome.id ?? id;
      return {
        isClean: !stoppedBy && failed.length === 0,
        stoppedBy,
        summary: (words) =>
          [
            `${tallyText(entries, words)}.`,
            ...gateTally(entries, words),
            ...alikeTexts(
              reportWarnings(outcome).map((each) => complaintIn(each, words)),
              words,
            ).flatMap((text) => text.split('\n')),
          ].join(' '),
        details: (words) => failed.map((entry) => `${safeLine(entry.path)}: ${whyText(entry, words)}`),
      };
    },
  });
}

/** Why an entry has its result, with a next step for the screens. */
export function whyText(entry: Entry, words: Words): string {
  const { reason } = entry;
  if (reason?.is !== 'failure') return entryReason(entry, words) || verdictText(entry, words);
  const { message, next } = advise(new Failure(reason.kind, reason.facts as never), words);
  return `${message} ${next}`;
}

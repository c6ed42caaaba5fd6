import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import { limitReads } from '../../../engine/batch.js';
import { type Audit, auditItems, type Finding } from '../../../features/items/audit.js';
import { truncate, wrap } from '../../../present/columns.js';
import { explain, someOf } from '../../../present/explain.js';
import { findingText, itemsToMend, mendingCommand } from '../../../present/items/audit.js';
import { titleOf } from '../../../present/items/saber.js';
import { safeLine } from '../../../present/safe.js';
import type { Invocation } from '../../invocation.js';
import type { PipeRow } from '../../printer.js';
import { selectionFrom } from '../../selection.js';
import type { AUDIT_OPTIONS } from './definitions.js';
import { warnOfMissing } from './many.js';

const ITEMS_SHOWN = 3;
const IN_THE_BYTES = ['location', 'missing_file', 'damaged'];

type Auditing = Invocation<typeof AUDIT_OPTIONS>;

export async function audit(invocation: Auditing): Promise<ExitCode> {
  const { options, output, t } = invocation;
  if (!options.files && (options.sample || IN_THE_BYTES.includes(options.only ?? '')))
    throw new Failure('flag_missing', { flag: '--files' });
  // Such a list feeds `delete`, and the one to keep may be gone by now.
  if (options.offline && options.only === 'duplicate' && output.format === 'pipe')
    throw new Failure('conflicting_options', { first: '--offline', second: '--only duplicate' });
  const connection = await invocation.connection();
  limitReads(connection, options.limitRate);
  const selection = await selectionFrom(invocation, connection, { orEverything: true, bothKinds: true });
  const report = await auditItems(
    connection,
    { ...selection, mayBeOld: output.format === 'terminal' },
    options,
  );
  const wanted = (selection.queries?.[0] ?? selection.narrow)?.missing;
  const findings = report.findings
    .filter(({ kind }) => kind === (options.only ?? kind))
    .filter((finding) => !(wanted && 'field' in finding) || wanted.includes(finding.field));

  // Piped to `edit`, such a list would overwrite one field on the items that lack only another.
  const fields = new Set(findings.flatMap((finding) => ('field' in finding ? finding.field : [])));
  if (options.only && !options.missing && fields.size > 1 && output.format === 'pipe')
    throw new Failure('flag_missing', { flag: '--missing' });

  await output.print({
    json: () => ({ findings: findings.map((finding) => findingJson(invocation, finding)) }),
    terminal: () => findings.flatMap((finding) => findingLines(invocation, finding)),
  });
  // A finding at a time, since one may name every item of the mucua.
  for (const finding of findings) await output.print({ pipe: () => findingRows(invocation, finding) });
  summarise(invocation, report, findings.length);
  const { placed = [] } = report;
  if (options.only === 'location' && placed.length > 0)
    output.warn({ kind: 'audit_placed', count: placed.length, names: someOf(placed) });
  if (options.only && !options.blog && output.format === 'pipe') warnOfArtigos(invocation, findings);
  if (!connection.session.username && !connection.host.env.BBX_TOKEN) output.note(t('audit.as_visitor'));
  if (output.isTerminal && findings.length > 0) output.note(t('audit.how_to_pipe'));

  if (report.findings.some(({ kind }) => kind === 'missing_file' || kind === 'damaged')) return EXIT.failed;
  return report.missing.length > 0 || report.files?.unchecked.length ? EXIT.partial : EXIT.done;
}

/** `midia edit -` would answer only that it did not find them. */
function warnOfArtigos({ output }: Auditing, findings: Finding[]): void {
  const artigos = new Set(
    findings.flatMap(itemsToMend).flatMap(({ kind, ref }) => (kind === 'artigo' ? ref : [])),
  );
  if (artigos.size > 0) output.warn({ kind: 'audit_artigos', count: artigos.size });
}

function summarise(invocation: Auditing, report: Audit, shown: number): void {
  const { output, words, options, t } = invocation;
  const { count, missing, isComplete, files } = report;
  warnOfMissing(invocation, missing);
  for (const { item, file, failure } of files?.unchecked ?? [])
    output.warnOfItem({
      kind: 'audit_unchecked',
      cause: failure.kind,
      title: item.title,
      file,
      reason: explain(failure, words).message,
    });
  if (!isComplete && !options.offline) output.warn({ kind: 'search_incomplete' });
  const sentences = [
    t('audit.looked', { count }),
    files && t('audit.read', { count: files.read }),
    shown > 0 ? t('audit.found', { count: shown }) : t('audit.clean'),
    files?.unverified && t('download.unverified', { count: files.unverified }),
    files?.elsewhere && t('audit.elsewhere', { count: files.elsewhere }),
  ];
  output.note(sentences.filter(Boolean).join(' '));
}

function findingJson({ words }: Auditing, finding: Finding): unknown {
  const { kind, items, ...facts } = finding;
  return {
    kind,
    refs: items.map(({ ref }) => ref),
    message: findingText(finding, words),
    ...(kind !== 'duplicate' && facts),
    mend: { command: mendingCommand(finding, words), refs: itemsToMend(finding).map(({ ref }) => ref) },
  };
}

function findingRows({ words }: Auditing, finding: Finding): PipeRow[] {
  const message = findingText(finding, words);
  const detail = 'field' in finding ? finding.field : '';
  return itemsToMend(finding).map(({ ref, kind, title }) => [
    ref,
    finding.kind,
    kind,
    detail,
    title,
    message,
  ]);
}

function findingLines({ output, words, options, t }: Auditing, finding: Finding): string[] {
  const { style, width } = output;
  const shown = options.only ? finding.items : finding.items.slice(0, ITEMS_SHOWN);
  const rest = finding.items.length - shown.length;
  return [
    ...wrap(`${finding.kind}: ${findingText(finding, words)}`, width).map(style.bold),
    ...shown.map((item) =>
      truncate(safeLine(`  ${item.ref.split('/').at(-1)}  ${titleOf(item, words)}`), width),
    ),
    ...(rest > 0 ? [`  ${t('many.more', { count: rest })}`] : []),
    style.accent(`  → ${mendingCommand(finding, words)}`),
    '',
  ];
}

/** `--all-profiles`: runs a command on every saved mucua at once, as with `--json`, and joins the documents. */
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT, type ExitCode } from '../domain/exit.js';
import { Failure, toFailure } from '../domain/failure.js';
import { isObject, type JsonObject, parseJson, textOf } from '../domain/json.js';
import { alikeTexts } from '../present/alike.js';
import { COLUMN_GAP, type SizedColumn, widthOf } from '../present/columns.js';
import type { MessageKey, Words } from '../present/i18n.js';
import { safeLine } from '../present/safe.js';
import { headerLine, rowLine } from '../present/table.js';
import type { Action } from './definition.js';
import type { Invocation } from './invocation.js';
import {
  profilesToBackUp,
  everyProfile,
  invocationFor,
  noteUnusedLogin,
  wordsForProfile,
} from './other-profiles.js';
import { Output } from './output.js';
import { tabSeparated } from './printer.js';

/** A row waits this long for those above it, so that the order holds unless a mucua is slow. */
const ORDER_PATIENCE_MS = 1000;

export async function runOnAllProfiles(
  invocation: Invocation,
  command: string,
  action: Action,
): Promise<ExitCode> {
  const { output, settings, host } = invocation;
  const names = command === 'backup create' ? profilesToBackUp(invocation) : everyProfile(invocation);
  noteUnusedLogin(invocation);
  const table = !output.isChatty ? undefined : overview(invocation, command, names);
  await output.lines(table?.header ?? []);

  const turns = new Map<string | undefined, Promise<unknown>>();
  let above: Promise<unknown> = Promise.resolve();
  const runs = await Promise.all(
    names.map((name) => {
      // Two profiles of one mucua would find each other's lock.
      const server = settings.profiles[name]?.server;
      const running = (turns.get(server) ?? Promise.resolve()).then(() => runOn(invocation, name, action));
      turns.set(server, running);
      const previous = above;
      const shown = running.then(async (run) => {
        if (!table) return run;
        await Promise.race([previous, sleep(ORDER_PATIENCE_MS, undefined, { ref: false })]);
        await output.lines(table.linesOf(run));
        return run;
      });
      above = shown;
      return shown;
    }),
  );
  if (host.signal.aborted) throw new Failure('interrupted', {});

  if (output.format === 'json')
    await output.json({ items: runs.map(({ errors, ...run }) => ({ ...run, error: errors[0] ?? null })) });
  else for (const run of runs) tellTrouble(invocation, run, command);
  const [first = EXIT.done, ...others] = new Set(runs.map(({ exit_code }) => exit_code));
  return others.length === 0 ? first : EXIT.partial;
}

async function runOn(invocation: Invocation, profile: string, action: Action): Promise<ProfileRun> {
  const { host } = invocation;
  const words = wordsForProfile(invocation, profile);
  const [stdout, stderr] = [recorder(), recorder()];
  const output = new Output({ ...host, stdout, stderr }, words, { json: true, quiet: false });
  let own: Invocation | undefined;
  let exit_code: ExitCode;
  try {
    own = invocationFor(invocation, profile, output);
    exit_code = (await action(own)) ?? EXIT.done;
  } catch (error) {
    const failure = toFailure(error);
    output.fail(failure);
    exit_code = failure.exitCode;
  } finally {
    await own?.close();
  }
  const lines = stderr.text().split('\n').filter(Boolean);
  const said = lines.map(parseJson).filter(isObject);
  // What is not JSON is the trace of `--debug`.
  for (const line of lines.filter((each) => !each.startsWith('{'))) invocation.output.aside(line);
  const all = (key: string): JsonObject[] => said.map((each) => each[key]).filter(isObject);
  const result = parseJson(stdout.text());
  const warnings = all('warning').flatMap(({ message }) => textOf(message) ?? []);
  return { profile, exit_code, result: isObject(result) ? result : null, errors: all('error'), warnings };
}

function tellTrouble(
  { output, words, t }: Invocation,
  { profile, exit_code, result, errors, warnings }: ProfileRun,
  command: string,
): void {
  const label = output.errorStyle.bad(t('output.error'));
  // A partial run, and `doctor`, keep their trouble in the document.
  const problems = errors.length > 0 ? errors : exit_code === EXIT.done ? [] : failuresIn(result);
  const complaints = problems.map(({ kind, message, next }) => {
    const text = `${safeLine(`${profile}: ${textOf(message)}`)}\n${safeLine(textOf(next) ?? '')}`.trim();
    return { cause: textOf(kind) ?? text, text };
  });
  for (const text of alikeTexts(complaints, words)) output.say(`${label} ${text}`);
  if (exit_code !== EXIT.done && problems.length + warnings.length === 0)
    output.say(`${label} ${t('overview.failed_unexplained', { profile })}`);
  // Under `--quiet`, `status` gives only the warnings that cron should mail.
  if (!output.isQuiet || exit_code !== EXIT.done || command === 'status')
    for (const warning of warnings) output.warn({ kind: 'on_profile', profile, text: warning });
}

function failuresIn(json: unknown): JsonObject[] {
  if (Array.isArray(json)) return json.flatMap(failuresIn);
  if (!isObject(json)) return [];
  if (isObject(json.error)) return [json.error];
  return json.status === 'fail' ? [json] : Object.values(json).flatMap(failuresIn);
}

function recorder(): Writable & { text(): string } {
  const chunks: Buffer[] = [];
  const write = (chunk: Buffer, _: string, done: () => void): void => {
    chunks.push(chunk);
    done();
  };
  return Object.assign(new Writable({ write }), { text: () => Buffer.concat(chunks).toString() });
}

/** The table of `--all-profiles`, made from each command's own JSON document. Its rows are printed as they come. */

interface ProfileRun {
  profile: string;
  exit_code: ExitCode;
  /** The command's own document, if it got as far as one. */
  result: JsonObject | null;
  errors: JsonObject[];
  warnings: string[];
}

interface Field {
  header: MessageKey;
  width?: number;
  /** As a pipe gets it. */
  value(row: JsonObject): unknown;
  /** As a person reads a value that is a text. */
  shown?(text: string, words: Words): string;
}

interface View {
  /** One row for each entry of `items`, instead of one for the document. */
  byItem?: true;
  fields: Field[];
}

const objectsIn = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.filter(isObject) : []);
const key = (header: MessageKey, name: string, more?: Partial<Field>): Field => ({
  header,
  value: (row) => row[name],
  ...more,
});
const translated =
  (prefix: string) =>
  (text: string, { t, has }: Words): string => {
    const name = `${prefix}.${text}`;
    return has(name) ? t(name) : text;
  };
const checksThat =
  (status: string) =>
  (row: JsonObject): string =>
    objectsIn(row.checks)
      .flatMap((check) => (check.status === status ? String(check.name) : []))
      .join(', ');

const VIEWS: Record<string, View> = {
  status: {
    fields: [
      {
        header: 'overview.last_sync',
        width: 16,
        value: (row) =>
          objectsIn(row.galaxias)
            .flatMap(({ last_sync }) => last_sync ?? [])
            .sort()[0],
        shown: (time, { format }) => format.ago(time),
      },
      {
        header: 'overview.rotas',
        value(row) {
          const counts = objectsIn(row.galaxias).flatMap(({ rotas }) =>
            typeof rotas === 'number' ? rotas : [],
          );
          return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : null;
        },
      },
      key('overview.pedidos', 'pending_pedidos'),
      key('monitor.single', 'single_copies'),
      {
        header: 'overview.counted',
        width: 16,
        value: ({ census }) => (isObject(census) ? census.at : null),
        shown: (time, { format }) => format.ago(time),
      },
    ],
  },
  doctor: {
    fields: [
      { header: 'overview.failed_checks', width: 20, value: checksThat('fail') },
      { header: 'overview.warned_checks', width: 24, value: checksThat('warn') },
    ],
  },
  sync: {
    byItem: true,
    fields: [
      key('field.galaxia', 'name', { width: 16 }),
      key('overview.result', 'result', { width: 13, shown: translated('overview.sync') }),
      key('overview.midias', 'midias'),
      key('overview.artigos', 'artigos'),
    ],
  },
  'pedidos process': { fields: [key('overview.processed', 'processed'), key('overview.pending', 'pending')] },
  'catalog update': {
    fields: [
      key('overview.added', 'added'),
      key('overview.changed', 'changed'),
      key('overview.removed', 'removed'),
    ],
  },
  'backup create': { fields: [key('overview.added', 'added'), key('overview.changed', 'updated')] },
  history: {
    byItem: true,
    fields: [
      key('overview.id', 'id', { width: 8 }),
      key('field.date', 'at', { width: 20, shown: (time, { format }) => format.dateTime(time) }),
      key('overview.command', 'command', { width: 13 }),
      key('overview.result', 'result', { width: 12, shown: translated('history.result') }),
    ],
  },
};

const STATES = ['ok', 'warning', 'down', 'failed'] as const;

function stateOf({ exit_code, result, errors, warnings }: ProfileRun): (typeof STATES)[number] {
  if (exit_code === EXIT.done)
    return warnings.length > 0 || checksThat('warn')(result ?? {}) ? 'warning' : 'ok';
  const isDown = errors.some(
    ({ kind }) => kind === 'unreachable' || kind === 'api_down' || kind === 'timed_out',
  );
  return isDown ? 'down' : 'failed';
}

function overview(
  { output, words, t }: Invocation,
  command: string,
  profiles: string[],
): { header: string[]; linesOf(run: ProfileRun): string[] } {
  const { byItem, fields = [] } = VIEWS[command] ?? {};
  const widest = (texts: string[]): number => Math.max(...texts.map(widthOf));
  const headers = [t('field.profile'), t('field.status'), ...fields.map(({ header }) => t(header))];
  const widths = [
    widest(profiles),
    widest(STATES.map((state) => t(`overview.state.${state}`))),
    ...fields.map(({ width = 0 }) => width),
  ];
  let left = output.width;
  const columns = headers.flatMap((header, index): SizedColumn<string[]>[] => {
    const width = Math.min(left, Math.max(widthOf(header), widths[index] ?? 0));
    left -= width + COLUMN_GAP;
    return width > 0 ? [{ header, width, value: (cells) => cells[index] ?? '' }] : [];
  });

  function lineOf(run: ProfileRun, row: JsonObject | undefined): string {
    const values = fields.map((field) => row && (field.value(row) as string | number | null | undefined));
    if (!output.isTerminal) return tabSeparated([run.profile, run.exit_code, stateOf(run), ...values]);
    const cells = values.map((value, index) => {
      if (typeof value === 'number') return words.format.number(value);
      return value ? (fields[index]?.shown?.(value, words) ?? value) : row ? '–' : '';
    });
    return rowLine(columns, [run.profile, t(`overview.state.${stateOf(run)}`), ...cells], output.style);
  }

  return {
    header: output.isTerminal ? [output.style.bold(headerLine(columns))] : [],
    linesOf(run) {
      const rows = byItem ? objectsIn(run.result?.items) : objectsIn([run.result]);
      return (rows.length > 0 ? rows : [undefined]).map((row) => lineOf(run, row));
    },
  };
}

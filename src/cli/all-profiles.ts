/** `--all-profiles`: runs a command on every saved mucua at once, as with `--json`, and joins the documents. */
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT, type ExitCode } from '../domain/exit.js';
import { Failure, toFailure } from '../domain/failure.js';
import { isObject, type JsonObject, parseJson, textOf } from '../domain/json.js';
import { safeLine } from '../present/safe.js';
import type { Action } from './definition.js';
import type { Invocation } from './invocation.js';
import { backedUpProfiles, everyProfile, invocationFor, noteUnusedLogin } from './other-profiles.js';
import { Output } from './output.js';
import { overview, type ProfileRun } from './overview.js';

/** A row waits this long for those above it, so that the order holds unless a mucua is slow. */
const ORDER_PATIENCE_MS = 1000;

export async function runOnAllProfiles(
  invocation: Invocation,
  command: string,
  action: Action,
): Promise<ExitCode> {
  const { output, settings, host } = invocation;
  const names = command === 'backup create' ? backedUpProfiles(invocation) : everyProfile(invocation);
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
  else for (const run of runs) tellTrouble(invocation, run);
  const [first = EXIT.done, ...others] = new Set(runs.map(({ exit_code }) => exit_code));
  return others.length === 0 ? first : EXIT.partial;
}

async function runOn(invocation: Invocation, profile: string, action: Action): Promise<ProfileRun> {
  const { host, words } = invocation;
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
  { output, t }: Invocation,
  { profile, exit_code, result, errors, warnings }: ProfileRun,
): void {
  const label = output.errorStyle.bad(t('output.error'));
  // A partial run, and `doctor`, keep their trouble in the document.
  const problems = errors.length > 0 ? errors : exit_code === EXIT.done ? [] : failuresIn(result);
  for (const { message, next } of problems)
    output.say(
      `${label} ${safeLine(`${profile}: ${textOf(message)}`)}\n${safeLine(textOf(next) ?? '')}`.trim(),
    );
  if (!output.isQuiet || exit_code !== EXIT.done)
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

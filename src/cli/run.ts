import { siteAddress } from '../domain/address.js';
import { EXIT, type ExitCode } from '../domain/exit.js';
import { Failure, toFailure } from '../domain/failure.js';
import { DEFAULT_LOCALE, type Locale, LOCALES, parseLocale } from '../domain/locale.js';
import { type Host, PRACTICE } from '../engine/target.js';
import type { Aim } from '../present/advice.js';
import { type Words, wordsFor } from '../present/i18n.js';
import { safeText } from '../present/safe.js';
import type { Settings } from '../store/settings.js';
import { openStore } from '../store/store.js';
import { VERSION } from '../version.js';
import { ROOT_COMMAND } from './commands/table.js';
import type { Action } from './definition.js';
import type { GlobalOptions } from './global-options.js';
import { createInvocation, type Invocation, type OpenScreens } from './invocation.js';
import { Output } from './output.js';
import { helpCommand, parseCommandLine } from './parse.js';

/** Arguments in, exit code out. This is the one place where a failure becomes words. */
export async function runCommandLine(
  argv: string[],
  host: Host,
  openScreens: OpenScreens,
): Promise<ExitCode> {
  const store = openStore(host.env);
  let settings: Settings | undefined;
  let invocation: Invocation | undefined;

  try {
    const reading = store.settings.read().then((read) => (settings = read));
    await reading.catch(() => undefined);
    const { path, args, options } = parseCommandLine(ROOT_COMMAND, argv);
    const command = path
      .slice(1)
      .map(({ name }) => name)
      .join(' ');
    const locale = chosenLocale(options.locale ?? host.env.BBX_LOCALE, settings);
    const words = wordsFor(locale, aimOf(command, args, options, unchosenProfile(settings, host)));
    const output = new Output(host, words, { json: Boolean(options.json), quiet: Boolean(options.quiet) });
    const load = path.at(-1)?.load;

    if (options.version) {
      await output.text(VERSION, { version: VERSION });
    } else if (options.help || !load) {
      const { helpText } = await import('./help.js');
      const text = helpText(path, words, output.style, output.width);
      if (options.help) await output.lines([text]);
      else if (output.format === 'json')
        throw new Failure('missing_argument', { name: '<command>', help: helpCommand(path) });
      else output.aside(text);
      return options.help ? EXIT.done : EXIT.usage;
    } else {
      invocation = createInvocation({
        host,
        store,
        settings: path.at(-1)?.checksSettings ? (settings ?? { profiles: {} }) : await reading,
        words,
        output,
        options,
        args,
        root: ROOT_COMMAND,
        openScreens,
      });
      const action = (await load()) as Action;
      // A monitor's format joins the profiles in its own way.
      const running =
        'allProfiles' in options && !('format' in options)
          ? (await import('./all-profiles.js')).runOnAllProfiles(invocation, command, action)
          : action(invocation);
      const code = (await running) ?? EXIT.done;
      // A script that asked for JSON finds an error for every failure, even one that the document explains.
      if (code !== EXIT.done && output.format === 'json' && !output.hasFailed) {
        output.fail(new Failure(code === EXIT.partial ? 'some_failed' : 'unsuccessful', {}));
      }
      return code;
    }
    return EXIT.done;
  } catch (error) {
    const failure = toFailure(error);
    const output = invocation?.output ?? earlyOutput(argv, host, settings);
    if (argv.includes('--debug') && error instanceof Error) output.aside(safeText(error.stack ?? ''));
    if (argv.includes('status') && /(^| )--format[ =]nagios( |$)/i.test(argv.join(' '))) {
      // Nagios reads only standard output, and would take a usage error's exit code for a mucua in trouble.
      const { nagiosReport } = await import('../present/network/monitors.js');
      const { line, code } = nagiosReport(
        [{ server: '', status: failure }],
        invocation?.words ?? earlyWords(argv, host, settings),
      );
      await output.lines([line]);
      return code;
    }
    output.fail(failure);
    return failure.exitCode;
  } finally {
    await invocation?.close();
  }
}

/** A pipe may not write to it unless it is named, so advice must name it. */
function unchosenProfile(settings: Settings | undefined, { env }: Host): string | undefined {
  return settings?.isCurrentUnchosen && !env.BBX_PROFILE && !env.BBX_SERVER ? settings.current : undefined;
}

function aimOf(command: string, [first]: string[], options: GlobalOptions, unchosen?: string): Aim {
  const { demo, profile, galaxia } = options;
  const typed = ((command === 'login' || command === 'profiles add') && first) || options.server;
  if (demo || (profile === PRACTICE && !typed)) return { demo: true, galaxia };
  try {
    return {
      profile: profile ?? (typed ? undefined : unchosen),
      server: typed && siteAddress(typed),
      galaxia,
    };
  } catch {
    // The command refuses the address, if it needs one.
    return {};
  }
}

function chosenLocale(asked: string | undefined, settings: Settings | undefined): Locale {
  if (!asked) return parseLocale(settings?.locale ?? '') ?? DEFAULT_LOCALE;
  const locale = parseLocale(asked);
  if (!locale)
    throw new Failure('bad_choice', {
      name: '--locale (BBX_LOCALE)',
      value: asked,
      choices: LOCALES.join(', '),
    });
  return locale;
}

/** Parsing may have stopped before it reached `--locale` or `--json`, so they are sought by eye. */
function earlyWords(argv: string[], host: Host, settings: Settings | undefined): Words {
  const asked = /(?:^| )--locale[ =](\S+)/.exec(argv.join(' '))?.[1];
  const candidates = [asked, host.env.BBX_LOCALE, settings?.locale].map((text) => parseLocale(text ?? ''));
  return wordsFor(candidates.find(Boolean) ?? DEFAULT_LOCALE);
}

function earlyOutput(argv: string[], host: Host, settings: Settings | undefined): Output {
  return new Output(host, earlyWords(argv, host, settings), { json: argv.includes('--json'), quiet: false });
}

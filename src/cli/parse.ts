import { Command, CommanderError, Option } from 'commander';
import { Failure } from '../domain/failure.js';
import { checkOptions } from './check-options.js';
import { type CommandDefinition, longName, type OptionDefinition } from './definition.js';
import type { Flags } from './flags.js';
import { GLOBAL_OPTIONS } from './global-options.js';

export interface ParsedCommand {
  /** From the root to the command that was named. */
  path: CommandDefinition[];
  args: string[];
}

const HELP: OptionDefinition = { flags: '-h, --help', help: 'option.help' };

/**
 * Parses with commander, but leaves every word to us: its errors become failures, and help is a flag like any
 * other. `flags` fills as parsing goes, so that even a failure is told in the chosen language.
 */
export function parseCommandLine(root: CommandDefinition, argv: string[], flags: Flags): ParsedCommand {
  const parsed: ParsedCommand = { path: [root], args: [] };

  function configure(command: Command, definition: CommandDefinition): Command {
    command.exitOverride().configureOutput({ writeErr: () => undefined });
    command.helpOption(false).helpCommand(false).enablePositionalOptions();
    for (const option of [...(definition.options ?? []), ...GLOBAL_OPTIONS, HELP]) {
      const name = longName(option);
      const parser = new Option(option.flags);
      command.addOption(parser).on(`option:${parser.name()}`, (value?: string) => flags.add(name, value));
    }
    command.argument('[words...]').action((words: string[]) => void (parsed.args = words));
    for (const child of definition.commands ?? []) command.addCommand(new Command(child.name));
    // Only the branch that was named is built.
    command.hook('preSubcommand', (_, next) => {
      const child = definition.commands?.find(({ name }) => name === next.name());
      if (!child) return;
      parsed.path.push(child);
      configure(next, child);
    });
    return command;
  }

  try {
    configure(new Command(root.name), root).parse(helpAsFlag(argv), { from: 'user' });
  } catch (error) {
    throw error instanceof CommanderError ? failureOf(error, helpCommand(parsed)) : error;
  }
  checkCommandName(parsed);
  if (!flags.has('help')) check(parsed, flags, argv);
  return parsed;
}

/** `bbx help search` is `bbx search --help`. */
function helpAsFlag(argv: string[]): string[] {
  return argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv;
}

export function helpCommand({ path }: Pick<ParsedCommand, 'path'>): string {
  return `${path.map(({ name }) => name).join(' ')} --help`;
}

function failureOf(error: CommanderError, help: string): Failure {
  const name = /'(.*?)'(?:$|\s)/s.exec(error.message)?.[1] ?? '';
  if (error.code === 'commander.optionMissingArgument') return new Failure('missing_value', { name, help });
  const suggestion = /\(Did you mean (?:one of )?(.*)\?\)$/.exec(error.message)?.[1];
  // The value is left out: it may be a password that someone hoped a flag would take.
  const flag = name.split('=')[0] ?? name;
  return suggestion
    ? new Failure('mistyped', { name: flag, suggestion })
    : new Failure('unknown_option', { name: flag, help });
}

function checkCommandName(parsed: ParsedCommand): void {
  const { arguments: declared = [], commands } = parsed.path.at(-1) ?? {};
  const [first] = parsed.args;
  if (commands && declared.length === 0 && first !== undefined) {
    const similar = commands.map(({ name }) => name).filter((name) => isSimilar(name, first));
    if (similar.length > 0) throw new Failure('mistyped', { name: first, suggestion: similar.join(', ') });
    throw new Failure('unknown_command', { name: first, help: helpCommand(parsed) });
  }
}

function check(parsed: ParsedCommand, flags: Flags, argv: string[]): void {
  const { path, args } = parsed;
  const help = helpCommand(parsed);
  const { arguments: declared = [], options = [] } = path.at(-1) ?? {};
  const missing = declared[args.length];
  if (missing?.startsWith('<')) throw new Failure('missing_argument', { name: missing, help });
  if (args.length > declared.length && !declared.at(-1)?.includes('...'))
    throw new Failure('extra_arguments', { help });

  checkOptions([...options, ...GLOBAL_OPTIONS, HELP], flags, argv, help);
}

/** A beginning of the name, or the name with a letter wrong, missing, extra or swapped. */
function isSimilar(name: string, typed: string): boolean {
  const shortened = (word: string): string[] => [
    word,
    ...[...word].map((_, at) => word.slice(0, at) + word.slice(at + 1)),
  ];
  const near = new Set(shortened(name));
  return (
    typed.length > 2 &&
    (name.startsWith(typed) || shortened(typed.slice(0, 40)).some((word) => near.has(word)))
  );
}

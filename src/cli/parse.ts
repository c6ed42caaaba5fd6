import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { Failure } from '../domain/failure.js';
import { fold } from '../domain/text.js';
import { type CommandDefinition, longName, type OptionDefinition, type OptionList } from './definition.js';
import { GLOBAL_OPTIONS, type GlobalOptions, HELP_OPTION } from './global-options.js';
import { commandMeant, isSlipFor } from './suggest.js';

export interface ParsedCommand {
  /** From the root to the command that was named. */
  path: CommandDefinition[];
  args: string[];
  options: GlobalOptions & { help?: true; version?: true };
}

/** With `--help`, a command line need not be complete. */
const INCOMPLETE = ['commander.missingArgument', 'commander.excessArguments', 'commander.conflictingOption'];

/** commander checks the line, and its errors become failures, so that every word comes from `locales`. */
export function parseCommandLine(root: CommandDefinition, argv: string[]): ParsedCommand {
  // `bbx help search` is `bbx search --help`.
  return parse(root, argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv);
}

export function helpCommand(path: CommandDefinition[]): string {
  return `${path.map(({ name }) => name).join(' ')} --help`;
}

function parse(root: CommandDefinition, argv: string[], last?: CommandDefinition): ParsedCommand {
  const path: CommandDefinition[] = [];
  let current = new Command(root.name);

  // Only the branch that was named is built.
  function enter(command: Command, definition: CommandDefinition): Command {
    path.push(definition);
    const options = [...(definition.options ?? []), ...GLOBAL_OPTIONS, HELP_OPTION];
    for (const option of options) command.addOption(optionOf(option, options, argv, helpCommand(path)));
    for (const [key, value] of Object.entries(current.opts())) command.setOptionValue(key, value);
    current = command;
    command.exitOverride().configureOutput({ writeErr: () => undefined });
    command.helpOption(false).helpCommand(false).enablePositionalOptions();
    for (const argument of definition.arguments ?? []) command.argument(argument);

    const children = definition === last ? [] : (definition.commands ?? []);
    if (children.length === 0) return command.action(() => undefined);
    for (const { name } of children) command.addCommand(new Command(name));
    return command.hook('preSubcommand', (_, next) => {
      const child = children.find(({ name }) => name === next.name());
      if (child) enter(next, child);
    });
  }

  try {
    enter(current, root).parse(argv, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    // No subcommand was named, so the line is this command's own.
    if (error.code === 'commander.help') return parse(root, argv, path.at(-1));
    if (!current.opts().help || !INCOMPLETE.includes(error.code)) throw failureOf(error, path);
  }
  return { path, args: current.args, options: current.opts() };
}

function optionOf(definition: OptionDefinition, all: OptionList, argv: string[], help: string): Option {
  const { flags, choices, parse, repeatable, clears, conflicts = [] } = definition;
  const name = `--${longName(definition)}`;
  const option = new Option(flags).conflicts(
    conflicts.map((other) => other.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())),
  );
  // `--no-slow` is a switch of its own, so that "not said" stays apart from "off".
  option.negate = false;
  if (!option.required) return option;
  const checkChoice = choices && option.choices(choices).parseArg;

  return option.argParser((text: string, previous: unknown) => {
    // `--tags $UNSET --dry-run` must not upload for real, nor `--tag "$UNSET"` select everything.
    const isFlag = /^--?\w/.test(text) && all.some((other) => other.flags.split(/[ ,]/).includes(text));
    if ((isFlag && !argv.includes(`${name}=${text}`)) || (text.trim() === '' && !clears))
      throw new Failure('missing_value', { name, help });
    if (repeatable) return [...((previous as string[] | undefined) ?? []), text];
    if (!checkChoice) return parse ? parse(text, name) : text;

    const choice = choices.find((each) => fold(each) === fold(text)) ?? definition.meaning?.(text) ?? text;
    try {
      checkChoice(choice, previous);
    } catch (error) {
      if (!(error instanceof InvalidArgumentError)) throw error;
      throw new Failure('bad_choice', { name, value: text, choices: choices.join(', ') });
    }
    if (typeof previous === 'string' && previous !== choice)
      throw new Failure('conflicting_options', { first: `${name} ${previous}`, second: `${name} ${choice}` });
    return choice;
  });
}

function failureOf({ code, message }: CommanderError, path: CommandDefinition[]): Failure {
  const help = helpCommand(path);
  // A value is left out: it may be a password that someone hoped a flag would take.
  const [name = '', second = ''] = [...message.matchAll(/'(?:-\w, )?([^'= ]*).*?'(?=$|\s)/gs)].map(
    (match) => match[1],
  );
  const guesses = /\(Did you mean (?:one of )?(.*)\?\)$/.exec(message)?.[1]?.split(', ') ?? [];
  const meant = code.startsWith('commander.unknown') ? commandMeant(name, path) : undefined;
  const suggestion = meant ?? guesses.filter((guess) => isSlipFor(name, guess)).join(', ');
  if (suggestion) return new Failure('mistyped', { name, suggestion });
  switch (code) {
    case 'commander.missingArgument':
      return new Failure('missing_argument', { name: `<${name}>`, help });
    case 'commander.excessArguments':
      return new Failure('extra_arguments', { help });
    case 'commander.conflictingOption':
      return new Failure('conflicting_options', { first: name, second });
    case 'commander.optionMissingArgument':
      return new Failure('missing_value', { name, help });
    default:
      return new Failure(code === 'commander.unknownCommand' ? 'unknown_command' : 'unknown_option', {
        name,
        help,
      });
  }
}

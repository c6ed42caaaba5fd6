import { LOCALES } from '../../domain/locale.js';
import type { Words } from '../../present/i18n.js';
import { type CommandDefinition, longName } from '../definition.js';
import { GLOBAL_OPTIONS, HELP_OPTION } from '../global-options.js';
import type { OptionList } from '../options.js';

/** What may be typed as a value: these words, a path, or anything. */
export interface Values {
  words: readonly string[];
  paths?: 'file' | 'dir';
}

export interface CompletedOption {
  /** With their dashes. */
  names: string[];
  help: string;
  /** Absent for a switch. */
  values?: Values;
}

export interface CompletedCommand {
  /** `bbx midia show` */
  path: string;
  commands: { name: string; help: string }[];
  options: CompletedOption[];
  values: Values;
}

/** The command definitions, flattened to what a shell needs. */
export interface CompletionTable {
  commands: CompletedCommand[];
  globals: CompletedOption[];
}

export function completionTable(root: CommandDefinition, { t }: Words): CompletionTable {
  const optionsOf = (options: OptionList): CompletedOption[] =>
    options
      .filter(({ hidden }) => !hidden)
      .map((option) => {
        const placeholder = /[<[].*/.exec(option.flags)?.[0];
        const choices = longName(option) === 'locale' ? LOCALES : option.choices;
        const values = placeholder ? (choices ? { words: choices } : valuesOf([placeholder])) : undefined;
        return {
          names: option.flags.split(/[ ,]+/).filter((part) => part.startsWith('-')),
          help: t(option.help),
          values,
        };
      });

  const flatten = (command: CommandDefinition, path: string): CompletedCommand[] => {
    const { commands = [], options = [] } = command;
    return [
      {
        path,
        commands: commands.map(({ name, summary }) => ({ name, help: t(summary) })),
        options: optionsOf(options),
        values: valuesOf(command.arguments ?? []),
      },
      ...commands.flatMap((child) => flatten(child, `${path} ${child.name}`)),
    ];
  };
  return {
    commands: flatten(root, root.name),
    globals: optionsOf([...GLOBAL_OPTIONS, HELP_OPTION]),
  };
}

/** A placeholder says what it takes: `<file>`, `[paths...]`, `<dir>`, or the very words, as in `<bash|zsh>`. */
function valuesOf(placeholders: string[]): Values {
  const text = placeholders.join(' ');
  if (/\b(file|path|sheet)s?\b/.test(text)) return { words: [], paths: 'file' };
  if (/\b(dir|folder)\b/.test(text)) return { words: [], paths: 'dir' };
  return { words: /[a-z]+(\|[a-z]+)+/.exec(text)?.[0].split('|') ?? [] };
}

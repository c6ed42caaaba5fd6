import { LOCALES } from '../../domain/locale.js';
import type { Words } from '../../present/i18n.js';
import { STORED_NAMES, type StoredName } from '../commands/setup/definitions.js';
import { type CommandDefinition, longName, type OptionList } from '../definition.js';
import { GLOBAL_OPTIONS, HELP_OPTION } from '../global-options.js';

/** What may be typed as a value: these words, a path, a name that bbx has stored, or anything. */
export interface Values {
  words: readonly string[];
  paths?: 'file' | 'dir';
  stored?: StoredName;
}

/** The flags that say whose stored names to offer. */
export const TARGET_FLAGS = ['--profile', '--server'];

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
  /** Of the first argument, and of those after it. */
  first: Values;
  later: Values;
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
        const takesValue = option.flags.includes('<');
        const choices = longName(option) === 'locale' ? LOCALES : option.choices;
        const values = takesValue ? (choices ? { words: choices } : valuesOf(option.flags)) : undefined;
        return {
          names: option.flags.split(/[ ,]+/).filter((part) => part.startsWith('-')),
          help: t(option.help),
          values,
        };
      });

  const flatten = (command: CommandDefinition, path: string): CompletedCommand[] => {
    const { commands = [], options = [], arguments: [first = '', ...rest] = [] } = command;
    return [
      {
        path,
        commands: commands.map(({ name, summary }) => ({ name, help: t(summary) })),
        options: optionsOf(options),
        first: valuesOf(first),
        later: valuesOf(first.includes('...') ? first : rest.join(' ')),
      },
      ...commands.flatMap((child) => flatten(child, `${path} ${child.name}`)),
    ];
  };
  return {
    commands: flatten(root, root.name),
    globals: optionsOf([...GLOBAL_OPTIONS, HELP_OPTION]),
  };
}

/** A flag or a placeholder says what it takes: `--sheet <file>`, `<dir>`, `<tags...>`, or the very words, as in `<bash|zsh>`. */
function valuesOf(text: string): Values {
  if (/\b(file|path|sheet|value)s?\b/.test(text)) return { words: [], paths: 'file' };
  if (/\b(dir|folder)\b/.test(text)) return { words: [], paths: 'dir' };
  return {
    words: /[a-z]+(\|[a-z]+)+/.exec(text)?.[0].split('|') ?? [],
    stored: STORED_NAMES.find((name) => new RegExp(`\\b${name}s?\\b`).test(text)),
  };
}

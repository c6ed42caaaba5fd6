import { COLUMN_GAP, wrap } from '../present/columns.js';
import type { Words } from '../present/i18n.js';
import type { Style } from '../present/style.js';
import {
  COMMAND_GROUPS,
  type CommandDefinition,
  detailsOf,
  examplesOf,
  OPTION_GROUPS,
  type OptionDefinition,
  type OptionList,
} from './definition.js';
import { GLOBAL_OPTIONS } from './global-options.js';

type Entry = [term: string, text: string];
const MOST_HELP_WIDTH = 100;
/** So few flags are read at a glance, and need no headings. */
const MOST_UNGROUPED = 8;

export function usageOf(path: CommandDefinition[], { t }: Words): string {
  const command = path.at(-1);
  const rest = command?.arguments ?? (command?.commands ? [`<${t('help.command')}>`] : []);
  return [...path.map(({ name }) => name), ...rest, `[${t('help.flags')}]`].join(' ');
}

export function optionEntries(options: OptionList, { t }: Words): Entry[] {
  return options
    .filter(({ hidden }) => !hidden)
    .map(({ flags, help, choices }) => [flags, choices ? `${t(help)}: ${choices.join(', ')}` : t(help)]);
}

/** The `--help` of the last command in `path`. */
export function helpText(path: CommandDefinition[], words: Words, style: Style, columns: number): string {
  const { t } = words;
  const command = path.at(-1);
  if (!command) return '';
  const width = Math.min(columns, MOST_HELP_WIDTH);
  const details = detailsOf(command, words);
  const isRoot = path.length === 1;

  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? ['', style.bold(heading), ...lines.map((line) => `  ${line}`)] : [];
  const table = (entries: Entry[], termWidth = Math.max(...entries.map(([term]) => term.length))): string[] =>
    entries.flatMap(([term, text]) =>
      wrap(text, width - termWidth - 2 * COLUMN_GAP).map(
        (line, index) => (index === 0 ? term : '').padEnd(termWidth + COLUMN_GAP) + line,
      ),
    );
  const children = command.commands ?? [];
  const listed = (commands: CommandDefinition[]): string[] =>
    table(
      commands.map(({ name, summary }) => [name, t(summary)]),
      Math.max(...children.map(({ name }) => name.length)),
    );
  const options: OptionList = [...(isRoot ? GLOBAL_OPTIONS : []), ...(command.options ?? [])];
  const groupOf = ({ group }: OptionDefinition): typeof group =>
    options.length > MOST_UNGROUPED ? group : undefined;

  return [
    ...wrap(t(command.summary), width),
    ...(details ? ['', ...wrap(details, width)] : []),
    ...section(t('help.usage'), [usageOf(path, words)]),
    ...(isRoot
      ? COMMAND_GROUPS.flatMap((group) =>
          section(t(`help.group.${group}`), listed(children.filter((child) => child.group === group))),
        )
      : section(t('help.commands'), listed(children))),
    ...[undefined, ...OPTION_GROUPS].flatMap((group) =>
      section(
        t(group ? `help.options.${group}` : isRoot ? 'help.global_options' : 'help.options'),
        table(
          optionEntries(
            options.filter((option) => groupOf(option) === group),
            words,
          ),
        ),
      ),
    ),
    ...section(t('help.examples'), examplesOf(command)),
    '',
    ...wrap(t(isRoot ? 'help.more' : 'help.more_options'), width).map(style.dim),
  ].join('\n');
}

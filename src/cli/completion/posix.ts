/** The parts of the script that bash and zsh read alike. */
import type { CompletedCommand, CompletedOption, CompletionTable, Values } from './table.js';

/** How a shell lists one candidate. */
type Entry = (name: string, help: string) => string;

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
const array = (texts: readonly string[]): string => `(${texts.map(quoted).join(' ')})`;
const assigned = ({ words, paths }: Values): string => `values=${array(words)} paths=${quoted(paths ?? '')}`;

/**
 * `_bbx_command PATH` and `_bbx_value PATH FLAG` set the caller's variables, or fail for an unknown command
 * and for a flag that takes no value.
 */
export function lookupFunctions({ commands, globals }: CompletionTable, entry: Entry): string {
  const flags = (options: CompletedOption[]): string =>
    array(options.flatMap(({ names, help }) => names.map((name) => entry(name, help))));
  const commandCase = ({ path, commands: children, options, values }: CompletedCommand): string =>
    `    ${quoted(path)}) children=${array(children.map(({ name, help }) => entry(name, help)))} flags=${flags(options)} ${assigned(values)} ;;`;
  const valueCases = (prefix: string, options: CompletedOption[]): string[] =>
    options.flatMap(({ names, values }) =>
      values
        ? `    ${names.map((name) => prefix + quoted(` ${name}`)).join('|')}) ${assigned(values)} ;;`
        : [],
    );

  return `_bbx_command() {
  case $1 in
${commands.map(commandCase).join('\n')}
    *) return 1 ;;
  esac
  flags+=${flags(globals)}
}

_bbx_value() {
  case "$1 $2" in
${[...commands.flatMap(({ path, options }) => valueCases(quoted(path), options)), ...valueCases('*', globals)].join('\n')}
    *) return 1 ;;
  esac
}`;
}

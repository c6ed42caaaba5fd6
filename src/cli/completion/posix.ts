/** The parts of the script that bash and zsh read alike. */
import {
  type CompletedCommand,
  type CompletedOption,
  type CompletionTable,
  TARGET_FLAGS,
  type Values,
} from './table.js';

/** How a shell lists one candidate. */
type Entry = (name: string, help: string) => string;

export const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
const array = (texts: readonly string[]): string => `(${texts.map(quoted).join(' ')})`;
const assigned = ({ words, paths, stored }: Values): string =>
  `values=${array(words)} paths=${paths ?? ''} stored=${stored ?? ''}`;

/**
 * `_bbx_command PATH [LATER]` and `_bbx_value PATH FLAG` set the caller's variables, or fail for an unknown command
 * and for a flag that takes no value. `_bbx_read WORD…` reads the line up to the cursor, and `_bbx_stored` adds the
 * stored names to `values`.
 */
export function lookupFunctions({ commands, globals }: CompletionTable, entry: Entry): string {
  const flags = (options: CompletedOption[]): string =>
    array(options.flatMap(({ names, help }) => names.map((name) => entry(name, help))));
  const commandCase = ({ path, commands: children, options, first, later }: CompletedCommand): string =>
    `    ${quoted(path)}) children=${array(children.map(({ name, help }) => entry(name, help)))} flags=${flags(options)} ${assigned(first)}` +
    `${assigned(later) === assigned(first) ? '' : `; [[ -z $2 ]] || ${assigned(later)}`} ;;`;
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
}

_bbx_read() {
  local word
  for word in "$@"; do
    [[ $word == --*=* ]] && { _bbx_read "\${word%%=*}" "\${word#*=}"; continue; }
    if [[ -n $flag ]]; then
      case $flag in ${TARGET_FLAGS.join('|')}) target+=("$flag=$word") ;; esac
      flag=
    elif _bbx_value "$at" "$word"; then flag=$word
    elif [[ $word == --demo ]]; then target+=(--demo)
    elif _bbx_command "$at $word"; then at="$at $word"
    elif [[ $word != -* ]]; then later=1
    fi
  done
}

_bbx_stored() {
  local name
  [[ -n $stored ]] || return 0
  while IFS= read -r name; do values+=("$name"); done < <(bbx completion bash --names "$stored" "\${target[@]}" 2>/dev/null)
}`;
}

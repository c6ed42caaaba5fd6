/** The scripts for bash and zsh, which share their lookup functions. */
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
function lookupFunctions({ commands, globals }: CompletionTable, entry: Entry): string {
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

/** Needs no bash-completion package. */
export function bashScript(table: CompletionTable): string {
  return `# bash completion for bbx

${lookupFunctions(table, (name) => name)}

_bbx() {
  local at=bbx flag= later= word paths stored joined= current quote=
  local -a children flags values target line
  # bash breaks words at = and :, as in --flag=value and in a profile named host:port.
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD}"; do
    if [[ \${#line[@]} != 0 && ($word == [=:] || $joined) ]]; then line[\${#line[@]} - 1]+=$word; else line+=("$word"); fi
    [[ $word == [=:] ]] && joined=1 || joined=
  done
  current=\${line[\${#line[@]} - 1]}
  _bbx_read "\${line[@]:0:\${#line[@]} - 1}"
  if [[ -z $flag && $current == --*=* ]]; then flag=\${current%%=*} current=\${current#*=}; fi

  if [[ $flag ]]; then
    _bbx_value "$at" "$flag" || return 0
  else
    _bbx_command "$at" "$later"
    if [[ $current == -* ]]; then values=("\${flags[@]}") paths= stored=; else values+=("\${children[@]}"); fi
  fi
  _bbx_stored

  [[ $current == [\\'\\"]* ]] && quote=1 current=\${current:1}
  # A quote that opens inside the word would undo the quoting below.
  [[ \${current//\\\\?/} == *[\\'\\"]* ]] && values=()
  current=\${current//\\\\/}
  COMPREPLY=()
  for word in "\${values[@]}"; do
    [[ $word == "$current"* ]] || continue
    # Anybody can name a tag, so the shell must not read it as code.
    if [[ $quote ]]; then
      [[ $word == *[\\'\\"\\$\\\`\\\\!]* ]] && continue
    else
      [[ $current == *[=:]* ]] && word=\${word#"\${current%"\${current##*[=:]}"}"}
      printf -v word %q "$word"
    fi
    COMPREPLY+=("$word")
  done
  case $paths in
    file) compopt -o default 2>/dev/null ;;
    dir) compopt -o dirnames 2>/dev/null ;;
  esac
  return 0
}

complete -F _bbx bbx
`;
}

/** Works both sourced and saved as `_bbx` in the fpath. */
export function zshScript(table: CompletionTable): string {
  return `#compdef bbx

${lookupFunctions(table, (name, help) => `${name}:${help}`)}

_bbx() {
  local at=bbx flag= later= paths stored
  local -a children flags values target
  _bbx_read "\${(@Q)words[2,CURRENT-1]}"
  if [[ -z $flag && $PREFIX == --*=* ]]; then
    flag=\${PREFIX%%=*}
    compset -P 1 '*='
  fi

  if [[ -n $flag ]]; then
    _bbx_value "$at" "$flag" || return 1
  else
    _bbx_command "$at" "$later"
    if [[ $PREFIX == -* ]]; then _describe -t options option flags; return; fi
    if (( $#children )); then _describe -t commands command children; return; fi
  fi
  case $paths in
    file) _files ;;
    dir) _files -/ ;;
    *) _bbx_stored; compadd -a values ;;
  esac
}

if [[ $funcstack[1] == _bbx ]]; then _bbx "$@"; else compdef _bbx bbx; fi
`;
}

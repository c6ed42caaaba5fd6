import { lookupFunctions } from './posix.js';
import type { CompletionTable } from './table.js';

/** Needs no bash-completion package. */
export function bashScript(table: CompletionTable): string {
  return `# bash completion for bbx

${lookupFunctions(table, (name) => name)}

_bbx() {
  local at=bbx flag= word paths current=\${COMP_WORDS[COMP_CWORD]}
  local -a children flags values
  # bash makes three words of --flag=value.
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ $word == = ]]; then continue
    elif [[ $flag ]]; then flag=
    elif _bbx_value "$at" "$word"; then flag=$word
    elif _bbx_command "$at $word"; then at="$at $word"
    fi
  done
  [[ $current == = ]] && current=

  if [[ $flag ]]; then
    _bbx_value "$at" "$flag"
  else
    _bbx_command "$at"
    if [[ $current == -* ]]; then values=("\${flags[@]}") paths=; else values+=("\${children[@]}"); fi
  fi

  COMPREPLY=()
  for word in "\${values[@]}"; do
    [[ $word == "$current"* ]] && COMPREPLY+=("$word")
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

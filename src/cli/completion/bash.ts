import { lookupFunctions } from './posix.js';
import type { CompletionTable } from './table.js';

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

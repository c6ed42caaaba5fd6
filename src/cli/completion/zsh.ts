import { lookupFunctions } from './posix.js';
import type { CompletionTable } from './table.js';

/** Works both sourced and saved as `_bbx` in the fpath. */
export function zshScript(table: CompletionTable): string {
  return `#compdef bbx

${lookupFunctions(table, (name, help) => `${name}:${help}`)}

_bbx() {
  local at=bbx flag= word paths
  local -a children flags values
  for word in "\${(@)words[2,CURRENT-1]}"; do
    if [[ -n $flag ]]; then flag=
    elif _bbx_value "$at" "$word"; then flag=$word
    elif _bbx_command "$at $word"; then at="$at $word"
    fi
  done
  if [[ -z $flag && $PREFIX == --*=* ]]; then
    flag=\${PREFIX%%=*}
    compset -P 1 '*='
  fi

  if [[ -n $flag ]]; then
    _bbx_value "$at" "$flag" || return 1
  else
    _bbx_command "$at"
    if [[ $PREFIX == -* ]]; then _describe -t options option flags; return; fi
    if (( $#children )); then _describe -t commands command children; return; fi
  fi
  case $paths in
    file) _files ;;
    dir) _files -/ ;;
    *) compadd -a values ;;
  esac
}

if [[ $funcstack[1] == _bbx ]]; then _bbx "$@"; else compdef _bbx bbx; fi
`;
}

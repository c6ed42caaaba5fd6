import { lookupFunctions } from './posix.js';
import type { CompletionTable } from './table.js';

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

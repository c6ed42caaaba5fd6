import { wordsFor } from '../../src/present/i18n.js';
import { quoted } from '../../src/cli/completion/posix.js';

/** `/usr/bin/bbx`. It is a shell script, so that it can speak where there is no Node. */
export function launcher(program: string, needed: string, ownNode?: string): string {
  if (ownNode) return `#!/bin/sh\nexec ${ownNode} ${program} "$@"\n`;
  const refusals = (['en-US', 'es-ES', 'it-IT', 'pt-BR'] as const).map((locale) => {
    const { t } = wordsFor(locale);
    const pattern = locale === 'pt-BR' ? '*' : `*--locale[\\ =]${locale.slice(0, 2)}*`;
    return `    ${pattern}) echo ${quoted(`${t('node.missing', { needed })}\n${t('node.next')}`)} ;;`;
  });
  return `#!/bin/sh
# The Node in /usr/local comes first: cron's PATH would find only Debian's, which may be too old.
node=/usr/local/bin/node
if [ ! -x "$node" ] && ! node=$(command -v node); then
  case "$* --locale=$BBX_LOCALE" in
${refusals.join('\n')}
  esac >&2
  exit 1
fi
exec "$node" ${program} "$@"
`;
}

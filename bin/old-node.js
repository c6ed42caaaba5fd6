import { readFileSync } from 'fs';

const LANGUAGES = { en: 'en-US', es: 'es-ES', it: 'it-IT' };

/** Says which Node is needed. The settings cannot be read here, so only the flag and the variable choose the language. */
export function refuse(needed) {
  const flag = /(?:^| )--locale[ =](\S+)/.exec(process.argv.join(' '));
  const asked = (flag ? flag[1] : process.env.BBX_LOCALE || '').slice(0, 2).toLowerCase();
  const file = new URL(`../locales/${LANGUAGES[asked] || 'pt-BR'}/core.json`, import.meta.url);
  const sentence = JSON.parse(readFileSync(file, 'utf8'))['node.too_old'];
  process.stderr.write(
    `${sentence.replace('{{needed}}', needed).replace('{{found}}', process.versions.node)}\n`,
  );
}

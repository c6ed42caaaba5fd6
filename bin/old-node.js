import { readFileSync } from 'fs';

const LANGUAGES = { en: 'en-US', es: 'es-ES', it: 'it-IT' };

/** Says which Node is needed, and how to get it. The settings cannot be read here, so only the flag and the variable choose the language. */
export function refuse(needed) {
  const flag = /(?:^| )--locale[ =](\S+)/.exec(process.argv.join(' '));
  const asked = (flag ? flag[1] : process.env.BBX_LOCALE || '').slice(0, 2).toLowerCase();
  const file = new URL(`../locales/${LANGUAGES[asked] || 'pt-BR'}/core.json`, import.meta.url);
  const texts = JSON.parse(readFileSync(file, 'utf8'));
  const problem = texts['node.too_old']
    .replace('{{needed}}', needed)
    .replace('{{found}}', process.versions.node);
  process.stderr.write(`${problem}\n${texts['node.next']}\n`);
}

import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FAILURE_KINDS } from '../../src/domain/failure.js';
import { formatsFor } from '../../src/present/format.js';

const LANGUAGES = ['pt-BR', 'en-US', 'es-ES', 'it-IT'];
/** Words that locales/GLOSSARY.md rules out, and that have no other use. */
const RULED_OUT = {
  'pt-BR': 'partilh\\p{L}+|tecle|pôr|posição|soma|ensaio|cópia offline|acrescent\\p{L}+',
  'en-US': 'nickname|artigos',
  'es-ES':
    'computadoras?|equipos?|planillas?|respaldo|usted|elimin\\p{L}+|sumas?|posición|ensayo|rotas?|midias?',
  'it-IT': 'mucue|mucuas|rotas?|galaxias?|midias?|somm[ae]|etichett[ae]|doppi(?:o|one)?',
};

/** `[key, text, file]` of every message. */
function messagesOf(locale) {
  const folder = new URL(`../../locales/${locale}/`, import.meta.url);
  return readdirSync(folder).flatMap((file) =>
    Object.entries(JSON.parse(readFileSync(new URL(file, folder), 'utf8'))).map((entry) => [...entry, file]),
  );
}

const placeholdersOf = (text) => [...new Set(text.match(/\{\{.*?\}\}/g))].sort();
const shapeOf = (locale) =>
  Object.fromEntries(messagesOf(locale).map(([key, text, file]) => [`${file} ${key}`, placeholdersOf(text)]));

test.each(LANGUAGES.slice(1))('%s has the keys and placeholders of pt-BR', (locale) => {
  expect(shapeOf(locale)).toEqual(shapeOf('pt-BR'));
});

test('the source uses every key', () => {
  const source = ['src', 'scripts', 'bin']
    .map((folder) => new URL(`../../${folder}/`, import.meta.url))
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true })
        .filter((name) => /\.[jt]sx?$/.test(name))
        .map((name) => readFileSync(new URL(name, folder), 'utf8')),
    )
    .join('\n');
  const words = new Set(source.match(/\w+/g));
  // A key may be built, as in `job.${state}`. Then each word that fills it must be in the source too.
  const templates = [...source.matchAll(/`([a-z][\w.]*[._]\$\{[^`\n]*)`/g)].map(
    ([, text]) =>
      new RegExp(
        `^${text
          .split(/\$\{.*?\}/)
          .map((part) => part.replace(/\W/g, '\\$&'))
          .join('(.+)')}$`,
      ),
  );
  const isBuilt = (word) => templates.some((template) => template.test(word));
  const isUsed = (name) =>
    source.includes(`'${name}'`) ||
    source.includes(`"${name}"`) ||
    templates.some((template) =>
      template
        .exec(name)
        ?.slice(1)
        .flatMap((filling) => filling.split(/[.-]/))
        .every((word) => words.has(word) || isBuilt(word)),
    );
  const keys = messagesOf('pt-BR').map(([key]) => key.replace(/_(zero|one|other)$/, ''));
  // `all-profiles.ts` joins a prefix that is a variable.
  const isJoined = (key) => key.startsWith('overview.sync.');
  expect(
    keys.filter((key) => !isUsed(key) && !isUsed(key.replace(/^warning\./, '')) && !isJoined(key)),
  ).toEqual([]);
});

describe.each(LANGUAGES)('%s', (locale) => {
  const messages = messagesOf(locale);
  const keys = messages.map(([key]) => key);

  test('has each key in one file only', () => {
    expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([]);
  });

  test('has both forms of each plural', () => {
    const stems = (suffix) =>
      keys
        .filter((key) => key.endsWith(suffix))
        .map((key) => key.slice(0, -suffix.length))
        .sort();
    expect(stems('_one')).toEqual(stems('_other'));
  });

  test('has no empty text, broken placeholder or unknown format', () => {
    const placeholder = new RegExp(
      `\\{\\{(- )?\\w+(, (${Object.keys(formatsFor(locale)).join('|')}))?\\}\\}`,
      'g',
    );
    expect(
      messages.filter(([, text]) => !text.trim() || text.replace(placeholder, '').includes('{{')),
    ).toEqual([]);
  });

  test('uses no word that the glossary rules out', () => {
    const ruledOut = new RegExp(`(?<!\\p{L})(${RULED_OUT[locale]})(?!\\p{L})`, 'iu');
    // Placeholders, commands, flags, quoted names and lists of names are not prose.
    const proseOf = (text) => text.replace(/\{+.*?\}+|bbx \w+|--\w+|«.*?»|\w*[/_]\w+|GALAXIA/g, '');
    const listsNames = (key) => /^command\.(tui|config\.set)\.details$/.test(key);
    expect(messages.filter(([key, text]) => !listsNames(key) && ruledOut.test(proseOf(text)))).toEqual([]);
  });

  test('explains every failure, with a next step', () => {
    const wanted = Object.keys(FAILURE_KINDS).flatMap((kind) => [`failure.${kind}`, `failure.${kind}.next`]);
    expect(wanted.filter((key) => !keys.includes(key) && !keys.includes(`${key}_other`))).toEqual([]);
  });
});

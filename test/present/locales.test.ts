import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FAILURE_KINDS } from '../../src/domain/failure.js';
import { formatsFor } from '../../src/present/format.js';

const LANGUAGES = ['pt-BR', 'en-US', 'es-ES', 'it-IT'];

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
      `\\{\\{\\w+(, (${Object.keys(formatsFor(locale)).join('|')}))?\\}\\}`,
      'g',
    );
    expect(
      messages.filter(([, text]) => !text.trim() || text.replace(placeholder, '').includes('{{')),
    ).toEqual([]);
  });

  test('explains every failure, with a next step', () => {
    const wanted = Object.keys(FAILURE_KINDS).flatMap((kind) => [`failure.${kind}`, `failure.${kind}.next`]);
    expect(wanted.filter((key) => !keys.includes(key) && !keys.includes(`${key}_other`))).toEqual([]);
  });
});

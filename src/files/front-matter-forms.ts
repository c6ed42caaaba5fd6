/** The forms that front matter is written in: YAML, TOML or JSON, between marks or without them. */
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { recogniseHeader } from '../domain/columns.js';
import { Failure } from '../domain/failure.js';
import { isObject, type JsonObject, parseJson } from '../domain/json.js';

const MAX_CHARACTERS = 100_000;
const OPENING =
  /^\s*(?:<!--(?:(?!-->)[^])*-->\s*)*([-+;])\1{2,}[ \t]*(ya?ml|toml|json)?[ \t]*(?:#.*)?(?:\r\n?|\n)/i;
const CLOSING: Record<string, RegExp> = {
  '-': /^(?:-{3,}|\.\.\.)[ \t]*(?:\r\n?|\n|$)/m,
  '+': /^\+{3,}[ \t]*(?:\r\n?|\n|$)/m,
  ';': /^;{3,}[ \t]*(?:\r\n?|\n|$)/m,
};
/** Hugo's JSON has no marks. */
const BARE_JSON = /^\s*(?:\{[ \t]*".*\}|\{\s*"[^]*?^\})[ \t]*(?:\r\n?|\n|$)/my;
const LINE_BREAK = /\r\n?|\n/;
const KEY = String.raw`[\p{L}_][\p{L}\d_ .-]{0,40}`;
const PLAIN_KEY = new RegExp(`^${KEY}$`, 'u');
const KEY_LINE = new RegExp(`^(${KEY}):(?:[ \\t]+(.*))?$`, 'u');
/** `draft:true`, `draft = true` and Logseq's `public:: false`. */
const LOOSE_KEY_LINE = new RegExp(`^(${KEY}?)(?: ?=|::?)[ \\t]*(\\S.*)$`, 'u');
const STARTS_WITH_KEY = new RegExp(`^[ \\t{]*["']?${KEY}["']?:(?:\\s|$)`, 'u');
/** A list, a map or a quoted text, whole or going on below. */
const YAML_VALUE = /^(?:\[[^\]]*\]?|\{.*|"(?:[^"\\]|\\.)*["\\]?|'(?:[^']|'')*'?)\s*(?:#.*)?$/;
/** Where `#3` or `#jongo` is part of the value, and no comment. */
const MAY_HOLD_HASH: unknown[] = ['title', 'description', 'tags'];

export interface Block {
  /** As written, with its marks. */
  head: string;
  entries: JsonObject;
  hasComments: boolean;
}

/** `undefined` for a text without front matter. One that cannot be parsed fails: passing over it could publish what it hides. */
export function frontMatterBlock(text: string): Block | undefined {
  const start = text.slice(0, MAX_CHARACTERS);
  const [opening, mark = '-', language = ''] = OPENING.exec(start) ?? [];
  if (opening === undefined) return bareJson(start);
  const rest = text.slice(opening.length);
  const closing = CLOSING[mark]?.exec(rest);
  if (!closing || closing.index > MAX_CHARACTERS) {
    if (mark === '+' || language || STARTS_WITH_KEY.test(/^[ \t]*[^#\s].{0,200}/m.exec(rest)?.[0] ?? ''))
      throw new Failure('front_matter_too_long', { limit: MAX_CHARACTERS });
    return undefined;
  }
  const lines = rest.slice(0, closing.index).split(LINE_BREAK);
  const isToml = mark === '+' || language.toLowerCase() === 'toml';
  // Hexo leaves out the braces of its JSON.
  const source = isToml
    ? lines.join('\n')
    : mark === ';'
      ? lines.join('\n').replace(/^\s*"[^]*/, '{$&}')
      : asYaml(lines);
  const entries = isToml ? tomlEntries(source) : yamlEntries(source);
  const unquoted = source.replace(/"(?:[^"\\\n]|\\.)*"/g, '');
  const hasComments = /#|<!--/.test(opening) || (isToml ? /#/ : /(?:^|\s)#/).test(unquoted);
  return entries && { head: opening + rest.slice(0, closing.index) + closing[0], entries, hasComments };
}

/** The `key: value` lines that a text begins with, as Pelican, Hexo and Logseq have them. They may be prose too. */
export function leadingEntries(text: string): JsonObject {
  const entries: [string, string][] = [];
  for (const line of text.slice(0, MAX_CHARACTERS).trimStart().split(LINE_BREAK)) {
    const [, key, value = ''] = LOOSE_KEY_LINE.exec(line) ?? KEY_LINE.exec(line) ?? [];
    if (key) entries.push([key, value]);
    else if (!/^\s*-\s|^\s+\S/.test(line)) break;
  }
  return Object.fromEntries(entries);
}

function bareJson(start: string): Block | undefined {
  if (!/^\s*\{\s*"[^"\n]+"\s*:/.test(start)) return undefined;
  const head = new RegExp(BARE_JSON).exec(start)?.[0] ?? '';
  const entries = parseJson(head);
  if (!isObject(entries)) throw new Failure('bad_front_matter', { detail: 'JSON' });
  return { head, entries, hasComments: false };
}

function tomlEntries(toml: string): JsonObject {
  try {
    // JSON turns dates into text, as they were written.
    return JSON.parse(JSON.stringify(parseToml(toml))) as JsonObject;
  } catch (error) {
    throw unparsed(error);
  }
}

/** `undefined` for prose between two rules. */
function yamlEntries(yaml: string): JsonObject | undefined {
  if (yaml.trim() === '') return {};
  try {
    // Every value stays text: `title: 1.10` is no number.
    const entries: unknown = parseYaml(yaml, { schema: 'failsafe', logLevel: 'error' });
    return isObject(entries) && Object.keys(entries).some((key) => PLAIN_KEY.test(key)) ? entries : undefined;
  } catch (error) {
    if (yaml.split('\n').some((line) => STARTS_WITH_KEY.test(line))) throw unparsed(error);
    return undefined;
  }
}

function unparsed(error: unknown): Failure {
  const detail = error instanceof Error ? (error.message.split(/ at line|\n/)[0] ?? '') : '';
  return new Failure('bad_front_matter', { detail }, { cause: error });
}

function asYaml(lines: string[]): string {
  const indent = /^\s*/.exec(lines.find((line) => /^\s*[^#\s]/.test(line)) ?? '')?.[0] ?? '';
  return lines
    .map((line) => asYamlLine(line.startsWith(indent) ? line.slice(indent.length) : line))
    .join('\n');
}

/** People write `title: Jongo: a roda` and `title: Oficina #3`, which YAML would refuse or cut short. */
function asYamlLine(line: string): string {
  const loose = LOOSE_KEY_LINE.exec(line);
  const [, key, value = ''] = (loose && recogniseHeader(loose[1] ?? '') ? loose : KEY_LINE.exec(line)) ?? [];
  if (key === undefined) return line.replace(/^\t+/, '  ');
  const comment = MAY_HOLD_HASH.includes(recogniseHeader(key)?.name) ? /(?:^|\s)#(?:\s.*)?$/ : /(?:^|\s)#.*/;
  const own = value.replace(comment, '');
  const needsQuotes = /: |:$|(?:^| )#|^["'[@*`%]/.test(own) && !YAML_VALUE.test(value);
  return `${key}: ${needsQuotes ? JSON.stringify(own) + value.slice(own.length) : value}`;
}

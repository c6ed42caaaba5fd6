import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { generatedPages } from '../../scripts/manual.js';
import { ROOT_COMMAND } from '../../src/cli/commands/table.js';
import { examplesOf } from '../../src/cli/definition.js';
import { parseCommandLine } from '../../src/cli/parse.js';

const ROOT = new URL('../../', import.meta.url);
const PAGES = [
  'README.md',
  'README.pt-BR.md',
  'CHANGELOG.md',
  'CONTRIBUTING.md',
  ...readdirSync(new URL('docs', ROOT)).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const read = (path) => readFileSync(new URL(path, ROOT), 'utf8');
const everyCommand = (command) => [command, ...(command.commands ?? []).flatMap(everyCommand)];

/** The arguments of each `bbx` in a shell line, up to a pipe, a redirection or a comment. */
function commandsIn(line) {
  return [...line.matchAll(/(?:^\s*|[|*\d] +|\$\(|<\()bbx((?: +(?:'[^']*'|"[^"]*"|[^\s|<>#;)&])+)*)/g)].map(
    ([, rest]) => (rest.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? []).map((word) => word.replace(/['"]/g, '')),
  );
}

it.each(Object.entries(generatedPages()))('%s is current (npm run docs)', (path, text) => {
  expect(read(path)).toBe(text);
});

it('every command has an example', () => {
  expect(everyCommand(ROOT_COMMAND).filter((command) => examplesOf(command).length === 0)).toEqual([]);
});

it('every example in the manual is a command line that bbx takes', () => {
  const blocks = PAGES.flatMap((path) => [...read(path).matchAll(/^ *```(\w*)\n([^]*?)^ *```/gm)]);
  const examples = blocks
    .filter(([, language]) => ['', 'sh', 'crontab'].includes(language))
    .flatMap(([, , block]) => block.split('\n').flatMap(commandsIn));
  expect(examples.length).toBeGreaterThan(100);
  for (const argv of examples)
    expect(() => parseCommandLine(ROOT_COMMAND, argv), argv.join(' ')).not.toThrow();
});

const anchorsIn = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, '')
      .replaceAll(' ', '-'),
  );

it.each(PAGES)('the links in %s lead to a page and a heading', (path) => {
  const broken = [...read(path).matchAll(/\]\((?!https?:)([^)]+)/g)].flatMap(([, target]) => {
    const url = new URL(target, new URL(path, ROOT));
    const isThere =
      existsSync(url) && (!url.hash || anchorsIn(read(url)).includes(decodeURI(url.hash.slice(1))));
    return isThere ? [] : target;
  });
  expect(broken).toEqual([]);
});

import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { ROOT_COMMAND } from '../../src/cli/commands/table.js';
import { examplesOf, longName } from '../../src/cli/definition.js';
import { GLOBAL_OPTIONS } from '../../src/cli/global-options.js';
import { helpText } from '../../src/cli/help.js';
import { parseCommandLine } from '../../src/cli/parse.js';
import { runCommandLine } from '../../src/cli/run.js';
import { wordsFor } from '../../src/present/i18n.js';
import { createStyle } from '../../src/present/style.js';
import { newUser, recordingStream } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const pathsUnder = (path) => [
  path,
  ...(path.at(-1).commands ?? []).flatMap((child) => pathsUnder([...path, child])),
];
const PATHS = pathsUnder([ROOT_COMMAND]);

test.each([
  ['serach', 'mistyped', 'search'],
  ['buscar jongo', 'mistyped', 'bbx search?'],
  ['ajuda', 'mistyped', 'bbx --help?'],
  ['Histórico', 'mistyped', 'bbx history?'],
  ['midia apagar x', 'mistyped', 'bbx midia delete?'],
  ['rotas apagar x', 'mistyped', 'bbx rotas remove?'],
  ['upload --ajuda', 'mistyped', 'bbx upload --help?'],
  ['upload --tag a', 'mistyped', '--tags'],
  ['search --date 2019', 'unknown_option', 'bbx search --help'],
  ['export', 'unknown_command', 'bbx --help'],
  ['voar', 'unknown_command', 'bbx --help'],
  ['help voar', 'unknown_command', 'bbx --help'],
  ['profiles lst', 'mistyped', 'list'],
  ['search --tpye audio', 'mistyped', '--type'],
  ['search --type disco', 'bad_choice', 'imagem, video, audio, arquivo'],
  ['search --page 0', 'bad_number', 'from 1'],
  ['search --page 1.5', 'bad_number', 'from 1'],
  ['search --timeout soon', 'bad_number', 'from 0.1'],
  ['search --page', 'missing_value', 'bbx search --help'],
  ['search --all --page 2', 'conflicting_options', 'Keep one'],
  ['search --csv', 'conflicting_options', 'Keep one'],
  ['search --server ftp://mucua.example', 'bad_address', 'mucua.example'],
  ['search --locale xx', 'bad_choice', 'pt-BR'],
  ['search', 'no_server', 'bbx login'],
  ['profiles use', 'missing_argument', 'bbx profiles use --help'],
  ['profiles', 'missing_argument', 'bbx profiles --help'],
  ['--demo --server mucua.example', 'conflicting_options', 'Keep one'],
  ['--slow search --no-slow', 'conflicting_options', 'Keep one'],
  ['logout now', 'extra_arguments', 'bbx logout --help'],
])('bbx %s is exit 2 with a next step', async (line, kind, next) => {
  const argv = line.startsWith('help') ? `${line} --json` : `--json ${line}`;
  expect(await newUser()(argv)).toMatchObject({
    code: 2,
    raw: '',
    error: { kind, next: expect.stringContaining(next) },
  });
});

test.each(['login --password=segredo', 'search --server http://ana:segredo@mucua.example'])(
  'bbx %s does not repeat the password',
  async (line) => {
    const { code, stderr } = await newUser()(line);
    expect([code, stderr.includes('segredo')]).toEqual([2, false]);
  },
);

test('help comes in three spellings, and in Portuguese unless told otherwise', async () => {
  const bbx = newUser({ env: { BBX_LOCALE: undefined } });
  const { stdout } = await bbx('search --help');
  expect(stdout).toContain('Exemplos');
  for (const line of ['help search', 'search -h', 'search --locale aw-AW -h'])
    expect((await bbx(line)).stdout).toBe(stdout);
  expect((await bbx('search --nada --locale en')).stderr).toContain('has no option');
});

test('help shows the usual flags first, and the others once each, in short groups', async () => {
  const { stdout } = await newUser()('upload --help');
  const groups = stdout.split('\n\n').flatMap((block) => {
    const flags = block.match(/(?<=^ {2})--[\w-]+/gm);
    return flags ? [flags] : [];
  });
  expect(groups[0].join(' ')).toBe(
    '--dry-run --title --description --tags --author --date --private --public',
  );
  expect(groups.filter((flags) => flags.length > 10)).toEqual([]);
  const { options } = ROOT_COMMAND.commands.find(({ name }) => name === 'upload');
  const shown = options.filter(({ hidden }) => !hidden).map((option) => `--${longName(option)}`);
  expect(groups.flat().sort()).toEqual(shown.sort());
});

test.each(['pt-BR', 'en-US', 'es-ES', 'it-IT'])("every command's help fits 80 columns in %s", (locale) => {
  const words = wordsFor(locale);
  const lines = PATHS.flatMap((path) => helpText(path, words, createStyle('none'), 80).split('\n'));
  // An example is never wrapped, so that it can be copied.
  expect(lines.filter((line) => stringWidth(line) > 80 && !line.includes('bbx '))).toEqual([]);
});

test.each([
  ['auto', [], {}, false],
  ['auto', [], { SSH_TTY: '/dev/pts/1' }, true],
  ['off', [], { SSH_TTY: '/dev/pts/1' }, false],
  ['off', ['--slow'], {}, true],
  ['on', ['--no-slow'], {}, false],
])('slow mode set to %s, with %j and %j, is %s', async (setting, flags, env, expected) => {
  const bbx = newUser({ mucua: await startMucua() });
  await bbx(`config set slow ${setting}`);
  const [stdin, stdout, stderr] = [true, true, true].map((isTTY) => recordingStream(isTTY));
  const host = {
    env: { ...bbx.env, ...env },
    cwd: bbx.cwd,
    stdin,
    stdout,
    stderr,
    signal: new AbortController().signal,
  };
  const opened = [];
  await runCommandLine(flags, host, async ({ isSlow }) => void opened.push(isSlow));
  expect(opened).toEqual([expected]);
});

test('an option conflicts only with options of its own command', () => {
  for (const { name, options = [] } of PATHS.map((path) => path.at(-1))) {
    const names = [...options, ...GLOBAL_OPTIONS].map(longName);
    expect(names, name).toEqual(expect.arrayContaining(options.flatMap(({ conflicts = [] }) => conflicts)));
  }
});

test('every command has a summary and examples, and they parse', () => {
  for (const command of PATHS.map((path) => path.at(-1))) {
    expect(wordsFor('pt-BR').has(command.summary), command.summary).toBe(true);
    expect(examplesOf(command), command.name).not.toEqual([]);
    for (const example of command.examples ?? []) {
      const words = /bbx(.*?)(?: [<>|].*)?$/.exec(example)[1].match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
      const argv = words.map((word) => word.replace(/^["']|["']$/g, ''));
      expect(() => parseCommandLine(ROOT_COMMAND, argv), example).not.toThrow();
    }
  }
});

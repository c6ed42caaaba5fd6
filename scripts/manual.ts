/** The pages of the manual that are derived from the code. `npm run docs` writes them; a test holds them current. */
import { ROOT_COMMAND } from '../src/cli/commands/table.js';
import { type CommandDefinition, detailsOf, type OptionList } from '../src/cli/definition.js';
import { GLOBAL_OPTIONS } from '../src/cli/global-options.js';
import { optionEntries, usageOf } from '../src/cli/help.js';
import { wordsFor } from '../src/present/i18n.js';
import { OPERATION_NAMES, OPERATIONS } from '../src/sdk/operations.js';
import { COUNTERPARTS } from './counterparts.js';

const words = wordsFor('en-US');
const code = (text: string): string => `\`${text}\``;

export function generatedPages(): Record<string, string> {
  return { 'docs/commands.md': commandReference(), 'docs/calls.md': callTable() };
}

function commandReference(): string {
  return page([
    '# Command reference',
    'Generated from the command definitions by `npm run docs`. Output, variables and exit codes are in [Scripting](scripting.md).',
    '## Options for every command',
    optionTable(GLOBAL_OPTIONS),
    ...(ROOT_COMMAND.commands ?? []).flatMap((command) => sectionsOf([ROOT_COMMAND, command])),
  ]);
}

function sectionsOf(path: CommandDefinition[]): string[] {
  const command = path.at(-1) ?? ROOT_COMMAND;
  const { summary, options = [], examples, commands } = command;
  return [
    `${'#'.repeat(path.length)} ${path.map(({ name }) => name).join(' ')}`,
    `${words.t(summary)}. ${detailsOf(command, words)}`.trim(),
    commands ? '' : code(usageOf(path, words)),
    optionTable(options),
    examples ? ['```sh', ...examples, '```'].join('\n') : '',
    ...(commands ?? []).flatMap((child) => sectionsOf([...path, child])),
  ];
}

function optionTable(options: OptionList): string {
  const rows = optionEntries(options, words).map(([flags, text]) => [code(flags), text]);
  return rows.length > 0 ? table(['Option', 'Meaning'], rows) : '';
}

function callTable(): string {
  const rows = OPERATION_NAMES.map((name) => {
    const { method, path, evidence } = OPERATIONS[name];
    return [code(name), code(`${method} ${path}`), evidence, COUNTERPARTS[name]];
  });
  return page([
    '# API calls',
    'Generated from the table of operations by `npm run docs`. Paths are under `/api/v2`; `{g}` is a galaxia and `{m}` a mucua.\n' +
      '[Limits](limits.md#guesses) explains the evidence. The first column is the name for `bbx config set operations.NAME`.',
    table(['Operation', 'Call', 'Evidence', 'In bbx'], rows),
  ]);
}

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

function page(blocks: string[]): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

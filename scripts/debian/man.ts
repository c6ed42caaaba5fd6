/** Man pages from the command table: bbx(1), and one for each of its commands. */
import { ROOT_COMMAND } from '../../src/cli/commands/table.js';
import { COMMAND_GROUPS, type CommandDefinition, detailsOf } from '../../src/cli/definition.js';
import { GLOBAL_OPTIONS, HELP_OPTION } from '../../src/cli/global-options.js';
import { optionEntries, usageOf } from '../../src/cli/help.js';
import { EXIT } from '../../src/domain/exit.js';
import type { MessageKey, Words } from '../../src/present/i18n.js';
import { VERSION } from '../../src/version.js';
import { JOBS } from './units.js';

const COMMANDS = ROOT_COMMAND.commands ?? [];
/** Without these, groff would print dashes and quotes that a shell does not take. */
const ESCAPES: Record<string, string> = {
  '\\': '\\e',
  '-': '\\-',
  "'": '\\(aq',
  '`': '\\(ga',
  '~': '\\(ti',
  '^': '\\(ha',
};

/** The leading `\&` keeps a line that begins with a dot from being read as a request. */
const text = (words: string): string => `\\&${words.replace(/[\\\-'`~^]/g, (mark) => ESCAPES[mark] ?? mark)}`;
const bold = (words: string): string => `\\fB${text(words)}\\fR`;
const paragraph = (words: string): string[] => (words ? ['.PP', text(words)] : []);
const list = (entries: string[][]): string[] =>
  entries.flatMap(([term = '', meaning = '']) => ['.TP', bold(term), text(meaning)]);
const code = (lines: string[] = []): string[] =>
  lines.length > 0 ? ['.PP', '.EX', ...lines.map(text), '.EE'] : [];

/** By name, such as `bbx-upload`. */
export function manPages(words: Words, date: Date): Record<string, string> {
  const { t } = words;
  const section = (heading: MessageKey, lines: string[]): string[] =>
    lines.length > 0 ? [`.SH "${t(heading).toUpperCase()}"`, ...lines] : [];
  const page = (path: CommandDefinition[], summary: string, body: string[]): [string, string] => {
    const name = path.map((command) => command.name).join('-');
    const lines = [
      `.TH ${name.toUpperCase()} 1 ${date.toISOString().slice(0, 10)} "bbx ${VERSION}" "${t('man.title')}"`,
      '.nr HY 0',
      '.nh',
      '.ad l',
      ...section('man.name', [text(`${name} - ${summary}`).slice(2)]),
      ...section('man.synopsis', [bold(usageOf(path, words))]),
      ...body,
    ];
    return [name, `${lines.join('\n')}\n`];
  };

  const subsections = (path: CommandDefinition[]): string[] =>
    (path.at(-1)?.commands ?? []).flatMap((command) => [
      '.SS',
      text(usageOf([...path, command], words)),
      text(`${t(command.summary)}.`),
      ...paragraph(detailsOf(command, words)),
      ...list(optionEntries(command.options ?? [], words)),
      ...code(command.examples),
      ...subsections([...path, command]),
    ]);

  const root = page([ROOT_COMMAND], t('package.summary'), [
    ...section('man.description', [text(t('package.about')), ...paragraph(detailsOf(ROOT_COMMAND, words))]),
    ...section(
      'help.commands',
      COMMAND_GROUPS.flatMap((group) => [
        '.SS',
        text(t(`help.group.${group}`)),
        ...list(
          COMMANDS.filter((command) => command.group === group).map(({ name, summary }) => [
            `bbx-${name}(1)`,
            t(summary),
          ]),
        ),
      ]),
    ),
    ...section(
      'help.global_options',
      list(optionEntries([...GLOBAL_OPTIONS, HELP_OPTION, ...(ROOT_COMMAND.options ?? [])], words)),
    ),
    ...section('help.examples', code(ROOT_COMMAND.examples)),
    ...section('man.timers', [
      text(t('man.timers.about')),
      ...code(Object.keys(JOBS).map((job) => `sudo systemctl enable --now bbx-${job}@USER.timer`)),
    ]),
    ...section(
      'man.environment',
      list([
        [
          'BBX_SERVER, BBX_PROFILE, BBX_GALAXIA, BBX_MUCUA, BBX_LOCALE, BBX_TRUST, BBX_CA_FILE',
          t('man.variable.flags'),
        ],
        ['BBX_USERNAME, BBX_PASSWORD_FILE', t('man.variable.login')],
        ['BBX_TOKEN', t('man.variable.token')],
        ['BBX_HOME', t('man.variable.home')],
      ]),
    ),
    ...section(
      'man.files',
      list([
        ['~/.config/bbx', t('man.file.config')],
        ['~/.local/state/bbx', t('man.file.state')],
        ['~/.cache/bbx', t('man.file.cache')],
      ]),
    ),
    ...section(
      'man.exit',
      list(
        Object.entries(EXIT).map(([name, exit]) => [
          String(exit),
          t(`man.exit.${name as keyof typeof EXIT}`),
        ]),
      ),
    ),
    ...section('man.see_also', [text(t('man.manual'))]),
  ]);

  const others = COMMANDS.map((command) => {
    const path = [ROOT_COMMAND, command];
    return page(path, t(command.summary), [
      ...section('man.description', [
        text(`${t(command.summary)}.`),
        ...paragraph(detailsOf(command, words)),
      ]),
      ...section('help.options', list(optionEntries(command.options ?? [], words))),
      ...section('help.commands', subsections(path)),
      ...section('help.examples', code(command.examples)),
      ...section('man.see_also', [bold('bbx(1)'), ...paragraph(t('man.manual'))]),
    ]);
  });
  return Object.fromEntries([root, ...others]);
}

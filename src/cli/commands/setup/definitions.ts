import { PRACTICE_MEMBERS } from '../../../usecases/core/target.js';
import { actionsIn, type CommandSpec } from '../../definition.js';
import { integer, type OptionList } from '../../options.js';

export const STORED_NAMES = ['profile', 'galaxia', 'mucua', 'tag', 'setting'] as const;
export type StoredName = (typeof STORED_NAMES)[number];

export const LOGIN_OPTIONS = [
  { flags: '-u, --username <username>', help: 'option.username' },
  { flags: '--password-stdin', help: 'option.password_stdin', conflicts: ['with-token', 'web'] },
  { flags: '--with-token', help: 'option.with_token', conflicts: ['web'] },
  { flags: '--web', help: 'option.web' },
] as const satisfies OptionList;

export const DEMO_OPTIONS = [
  { flags: '--port <n>', help: 'option.port', parse: integer(0, 65_535) },
  { flags: '--as <name>', help: 'option.demo_as', choices: PRACTICE_MEMBERS },
  { flags: '--reset', help: 'option.reset' },
] as const satisfies OptionList;

/** The scripts ask for stored names with it. */
export const COMPLETION_OPTIONS = [
  { flags: '--names <kind>', help: 'command.completion', choices: STORED_NAMES, hidden: true },
] as const satisfies OptionList;

export const setupCommands: CommandSpec[] = [
  {
    name: 'login',
    arguments: ['[server]'],
    options: LOGIN_OPTIONS,
    examples: [
      'bbx login mucua.example',
      'bbx login mucua.example --username ana --password-stdin < senha.txt',
    ],
    load: async () => (await import('./login.js')).login,
  },
  { name: 'logout', load: async () => (await import('./login.js')).logout },
  { name: 'whoami', load: async () => (await import('./login.js')).whoami },
  {
    name: 'profiles',
    commands: actionsIn(
      () => import('./profiles.js'),
      [
        { name: 'list' },
        {
          name: 'add',
          arguments: ['<server>'],
          examples: [
            'bbx profiles add mucua.example',
            'bbx profiles add http://mucua.local --profile escola',
          ],
        },
        { name: 'use', arguments: ['<profile>'], examples: ['bbx profiles use mucua.example'] },
        { name: 'remove', arguments: ['<profile>'], examples: ['bbx profiles remove mucua.example'] },
      ],
    ),
  },
  {
    name: 'config',
    commands: actionsIn(
      () => import('./config.js'),
      [
        { name: 'get', arguments: ['[setting]'], examples: ['bbx config get', 'bbx config get locale'] },
        {
          name: 'set',
          arguments: ['<setting>', '<value>'],
          examples: ['bbx config set locale en', 'bbx config set slow on'],
        },
      ],
    ),
  },
  {
    name: 'demo',
    options: DEMO_OPTIONS,
    examples: ['bbx demo --port 8000', 'bbx demo --as porto --port 8002'],
    load: async () => (await import('./demo.js')).demo,
  },
  {
    name: 'completion',
    arguments: ['<bash|zsh|fish>'],
    options: COMPLETION_OPTIONS,
    examples: [
      'bbx completion bash > ~/.bbx.bash && echo ". ~/.bbx.bash" >> ~/.bashrc',
      'bbx completion zsh > "${fpath[1]}/_bbx"',
      'mkdir -p ~/.config/fish/completions && bbx completion fish > ~/.config/fish/completions/bbx.fish',
    ],
    load: async () => (await import('./completion.js')).completion,
  },
];

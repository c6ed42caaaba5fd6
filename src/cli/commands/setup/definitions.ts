import { PRACTICE_MEMBERS } from '../../../engine/target.js';
import {
  type Action,
  actionsIn,
  ALL_PROFILES_OPTION,
  type CommandSpec,
  integer,
  type OptionList,
} from '../../definition.js';
import { OFFLINE_OPTION } from '../../search-flags.js';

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

export const openScreens = async (): Promise<Action> => (await import('./tui.js')).screens;

export const screensCommand: CommandSpec = {
  name: 'tui',
  arguments: ['[route]'],
  options: [OFFLINE_OPTION],
  examples: ['bbx tui archive/jongo', 'bbx tui mapa'],
  load: openScreens,
};

export const DOCTOR_OPTIONS = [
  { flags: '--all', help: 'option.doctor_all' },
  { flags: '--report <file>', help: 'option.doctor_report', conflicts: ['all-profiles'] },
  ALL_PROFILES_OPTION,
] as const satisfies OptionList;

export const API_OPTIONS = [
  { flags: '-f, --raw-field <name=value>', help: 'api.option.raw_field', repeatable: true },
  { flags: '-F, --field <name=value>', help: 'api.option.field', repeatable: true },
  { flags: '--form', help: 'api.option.form', conflicts: ['input', 'upload'] },
  { flags: '--input <file>', help: 'api.option.input', conflicts: ['upload'] },
  { flags: '--upload <file>', help: 'api.option.upload' },
  { flags: '-H, --header <name:value>', help: 'api.option.header', repeatable: true },
  { flags: '-i, --include', help: 'api.option.include' },
] as const satisfies OptionList;

export const diagnosisCommands: CommandSpec[] = [
  {
    name: 'doctor',
    options: DOCTOR_OPTIONS,
    examples: ['bbx doctor', 'bbx doctor --json'],
    checksSettings: true,
    load: async () => (await import('./doctor.js')).doctor,
  },
  {
    name: 'api',
    arguments: ['<method>', '<endpoint>'],
    options: API_OPTIONS,
    examples: [
      'bbx api GET /galaxia',
      'bbx api GET /acervo/find -f keywords=jongo -F pag_tamanho=5',
      "bbx api POST '/{galaxia}/mucua' -f name=Terreiro -F is_public=true",
    ],
    load: async () => (await import('./api.js')).api,
  },
];

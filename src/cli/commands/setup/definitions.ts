import type { CommandDefinition } from '../../definition.js';
import { integer, type OptionList } from '../../options.js';

export const LOGIN_OPTIONS = [
  { flags: '-u, --username <username>', help: 'option.username' },
  { flags: '--password-stdin', help: 'option.password_stdin', conflicts: ['with-token', 'web'] },
  { flags: '--with-token', help: 'option.with_token', conflicts: ['web'] },
  { flags: '--web', help: 'option.web' },
] as const satisfies OptionList;

export const DEMO_OPTIONS = [
  { flags: '--port <n>', help: 'option.port', parse: integer(0, 65_535) },
  { flags: '--reset', help: 'option.reset' },
] as const satisfies OptionList;

export const setupCommands: CommandDefinition[] = [
  {
    name: 'login',
    arguments: ['[server]'],
    summary: 'command.login',
    details: 'command.login.details',
    options: LOGIN_OPTIONS,
    examples: [
      'bbx login mucua.example',
      'bbx login mucua.example --username ana --password-stdin < senha.txt',
    ],
    load: async () => (await import('./login.js')).login,
  },
  {
    name: 'logout',
    summary: 'command.logout',
    examples: ['bbx logout'],
    load: async () => (await import('./session.js')).logout,
  },
  {
    name: 'whoami',
    summary: 'command.whoami',
    examples: ['bbx whoami'],
    load: async () => (await import('./session.js')).whoami,
  },
  {
    name: 'profiles',
    summary: 'command.profiles',
    commands: [
      {
        name: 'list',
        summary: 'command.profiles.list',
        examples: ['bbx profiles list'],
        load: async () => (await import('./profiles.js')).list,
      },
      {
        name: 'add',
        arguments: ['<server>'],
        summary: 'command.profiles.add',
        examples: ['bbx profiles add mucua.example', 'bbx profiles add http://mucua.local --profile escola'],
        load: async () => (await import('./profiles.js')).add,
      },
      {
        name: 'use',
        arguments: ['<name>'],
        summary: 'command.profiles.use',
        examples: ['bbx profiles use mucua.example'],
        load: async () => (await import('./profiles.js')).use,
      },
      {
        name: 'remove',
        arguments: ['<name>'],
        summary: 'command.profiles.remove',
        examples: ['bbx profiles remove mucua.example'],
        load: async () => (await import('./profiles.js')).remove,
      },
    ],
  },
  {
    name: 'config',
    summary: 'command.config',
    commands: [
      {
        name: 'get',
        arguments: ['[key]'],
        summary: 'command.config.get',
        examples: ['bbx config get', 'bbx config get locale'],
        load: async () => (await import('./config.js')).get,
      },
      {
        name: 'set',
        arguments: ['<key>', '<value>'],
        summary: 'command.config.set',
        details: 'command.config.set.details',
        examples: ['bbx config set locale en', 'bbx config set slow on'],
        load: async () => (await import('./config.js')).set,
      },
    ],
  },
  {
    name: 'demo',
    summary: 'command.demo',
    details: 'command.demo.details',
    options: DEMO_OPTIONS,
    examples: ['bbx demo --port 8000'],
    load: async () => (await import('./demo.js')).demo,
  },
  {
    name: 'completion',
    arguments: ['<bash|zsh|fish>'],
    summary: 'command.completion',
    details: 'command.completion.details',
    examples: [
      'bbx completion bash > ~/.bbx.bash && echo ". ~/.bbx.bash" >> ~/.bashrc',
      'bbx completion zsh > "${fpath[1]}/_bbx"',
      'mkdir -p ~/.config/fish/completions && bbx completion fish > ~/.config/fish/completions/bbx.fish',
    ],
    load: async () => (await import('./completion.js')).completion,
  },
];

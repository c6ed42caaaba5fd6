import type { Action, CommandDefinition } from '../../definition.js';
import { OFFLINE_OPTION } from '../../search-flags.js';

export const openScreens = async (): Promise<Action> => (await import('./screens.js')).screens;

export const setupCommands: CommandDefinition[] = [
  {
    name: 'tui',
    group: 'browse',
    arguments: ['[route]'],
    summary: 'command.tui',
    details: 'command.tui.details',
    options: [OFFLINE_OPTION],
    examples: ['bbx tui archive/jongo', 'bbx tui mapa'],
    load: openScreens,
  },
  {
    name: 'login',
    group: 'setup',
    arguments: ['[server]'],
    summary: 'command.login',
    details: 'command.login.details',
    options: [
      { flags: '-u, --username <username>', help: 'option.username' },
      { flags: '--password-stdin', help: 'option.password_stdin', conflicts: ['with-token', 'web'] },
      { flags: '--with-token', help: 'option.with_token', conflicts: ['web'] },
      { flags: '--web', help: 'option.web' },
    ],
    examples: [
      'bbx login mucua.example',
      'bbx login mucua.example --username ana --password-stdin < senha.txt',
    ],
    load: async () => (await import('./login.js')).login,
  },
  {
    name: 'logout',
    group: 'setup',
    summary: 'command.logout',
    examples: ['bbx logout'],
    load: async () => (await import('./session.js')).logout,
  },
  {
    name: 'whoami',
    group: 'setup',
    summary: 'command.whoami',
    examples: ['bbx whoami'],
    load: async () => (await import('./session.js')).whoami,
  },
  {
    name: 'profiles',
    group: 'setup',
    summary: 'command.profiles',
    commands: [
      {
        name: 'list',
        summary: 'command.profiles.list',
        examples: ['bbx profiles list'],
        load: async () => (await import('./profiles.js')).list,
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
    group: 'setup',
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
    group: 'setup',
    summary: 'command.demo',
    details: 'command.demo.details',
    options: [
      { flags: '--port <n>', help: 'option.port' },
      { flags: '--reset', help: 'option.reset' },
    ],
    examples: ['bbx demo --port 8000'],
    load: async () => (await import('./demo.js')).demo,
  },
];

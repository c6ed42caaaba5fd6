import { parseSince } from '../../../domain/age.js';
import { ALL_PROFILES_OPTION, type CommandSpec, integer, type OptionList } from '../../definition.js';
import { OFFLINE_OPTION } from '../../search-flags.js';
import { DRY_RUN_OPTION, KEEP_OPTIONS } from '../items/definitions.js';

export const HISTORY_OPTIONS = [
  { flags: '--since <when>', help: 'option.history.since', parse: (text: string) => parseSince(text) },
  { flags: '--failed', help: 'option.history.failed' },
  { flags: '--limit <n>', help: 'option.history.limit', parse: integer(1, 100_000) },
  ALL_PROFILES_OPTION,
] as const satisfies OptionList;

export const CHANGES_OPTIONS = [
  { flags: '--since <when>', help: 'option.changes.since', parse: (text: string) => parseSince(text) },
  { flags: '--skip-added', help: 'option.changes.skip_added' },
  OFFLINE_OPTION,
] as const satisfies OptionList;

export const UNDO_OPTIONS = [
  DRY_RUN_OPTION,
  ...KEEP_OPTIONS,
  { flags: '--force', help: 'option.undo.force' },
] as const satisfies OptionList;

export const historyCommands: CommandSpec[] = [
  {
    name: 'history',
    options: HISTORY_OPTIONS,
    examples: ['bbx history', 'bbx history --failed --since 1d'],
    load: async () => (await import('./history.js')).list,
    commands: [
      {
        name: 'show',
        arguments: ['<id>'],
        examples: ['bbx history show 3f9a1c20'],
        load: async () => (await import('./history.js')).show,
      },
      { name: 'clear', load: async () => (await import('./history.js')).clear },
    ],
  },
  {
    name: 'changes',
    options: CHANGES_OPTIONS,
    examples: ['bbx changes', 'bbx changes --since 2d | bbx backup restore copia - --as-of 2d --yes'],
    load: async () => (await import('./changes.js')).changes,
  },
  {
    name: 'undo',
    arguments: ['[id]'],
    options: UNDO_OPTIONS,
    examples: ['bbx undo', 'bbx undo 3f9a1c20 --dry-run'],
    load: async () => (await import('./undo.js')).undo,
  },
];

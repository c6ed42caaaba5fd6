import type { NamedKind } from '../../../domain/directory.js';
import { type Action, actionsIn, type CommandSpec, type OptionList } from '../../definition.js';
import { pairCommands } from '../network/definitions.js';

const NAME = { flags: '--name <name>', help: 'directory.option.name', clears: true } as const;
const PASSWORD_STDIN = { flags: '--password-stdin', help: 'directory.option.stdin' } as const;

export const PICTURES = [
  { flags: '--picture <file>', help: 'directory.option.picture', repeatable: true },
  { flags: '--remove-picture <name>', help: 'directory.option.remove_picture', repeatable: true },
  { flags: '--no-keep', help: 'option.no_keep' },
] as const satisfies OptionList;

const NAMED_FIELDS = [
  { flags: '--description <text>', help: 'directory.option.description', clears: true },
  { flags: '--public', help: 'directory.option.public', conflicts: ['private'] },
  { flags: '--private', help: 'directory.option.private' },
] as const satisfies OptionList;

const MOCAMBOLA_FIELDS = [
  NAME,
  { flags: '--email <address>', help: 'directory.option.email', clears: true },
  { flags: '--recovery-question <text>', help: 'directory.option.question', clears: true },
] as const satisfies OptionList;

export const NAMED_EDIT_OPTIONS = [NAME, ...NAMED_FIELDS, ...PICTURES] as const satisfies OptionList;

export const MOCAMBOLA_OPTIONS = [...MOCAMBOLA_FIELDS, PASSWORD_STDIN] as const satisfies OptionList;

export const MOCAMBOLA_EDIT_OPTIONS = [...MOCAMBOLA_FIELDS, ...PICTURES] as const satisfies OptionList;

export const PASSWORD_OPTIONS = [PASSWORD_STDIN] as const satisfies OptionList;

/** `known` and `fresh` are the names in its examples. */
function namedCommand(kind: NamedKind, known: string, fresh: string): CommandSpec {
  const noun = `${kind}s` as const;
  const child = (
    name: 'list' | 'show' | 'create' | 'edit' | 'use',
    argument: string,
    examples: string[],
    options?: OptionList,
  ): CommandSpec => ({
    name,
    arguments: [argument],
    options,
    examples: examples.map((rest) => `bbx ${noun} ${name} ${rest}`.trim()),
    async load(): Promise<Action<typeof NAMED_EDIT_OPTIONS>> {
      const actions = await import('./galaxias-mucuas.js');
      return (invocation) => actions[name](kind, invocation);
    },
  });
  return {
    name: noun,
    commands: [
      child('list', '[words...]', ['', known]),
      child('show', `[${kind}]`, [known]),
      child('create', '<name>', [`${fresh} --description 'Saberes da roça'`], NAMED_FIELDS),
      child(
        'edit',
        `<${kind}>`,
        [`${known} --private`, `${known} --picture bandeira.jpg`],
        NAMED_EDIT_OPTIONS,
      ),
      child('use', `<${kind}>`, [known]),
      ...(kind === 'mucua' ? pairCommands : []),
    ],
  };
}

const mocambolasCommand: CommandSpec = {
  name: 'mocambolas',
  commands: actionsIn(
    () => import('./mocambolas.js'),
    [
      {
        name: 'list',
        arguments: ['[words...]'],
        examples: ['bbx mocambolas list', 'bbx mocambolas list bento'],
      },
      { name: 'show', arguments: ['[username]'], examples: ['bbx mocambolas show bento'] },
      {
        name: 'create',
        arguments: ['<username>'],
        options: MOCAMBOLA_OPTIONS,
        examples: [
          "bbx mocambolas create dandara --name 'Dandara Exemplo'",
          'bbx mocambolas create dandara --password-stdin < senha.txt',
        ],
      },
      {
        name: 'edit',
        arguments: ['[username]'],
        options: MOCAMBOLA_EDIT_OPTIONS,
        examples: [
          'bbx mocambolas edit --email ana@mucua.example',
          'bbx mocambolas edit --picture retrato.jpg --remove-picture antigo.jpg',
        ],
      },
      { name: 'password', options: PASSWORD_OPTIONS, examples: ['bbx mocambolas password'] },
      {
        name: 'recover',
        arguments: ['[username]'],
        options: PASSWORD_OPTIONS,
        examples: ['bbx mocambolas recover bento'],
      },
    ],
  ),
};

export const directoryCommands: CommandSpec[] = [
  namedCommand('galaxia', 'Viveiro', 'Sementes'),
  namedCommand('mucua', "'Porto Imaginário'", 'Terreiro'),
  mocambolasCommand,
];

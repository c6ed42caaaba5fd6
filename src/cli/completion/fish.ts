import {
  type CompletedCommand,
  type CompletedOption,
  type CompletionTable,
  TARGET_FLAGS,
  type Values,
} from './table.js';

const quoted = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;

export function fishScript({ commands, globals }: CompletionTable): string {
  const valued = (prefix: string, options: CompletedOption[]): string[] =>
    options.flatMap(({ names, values }) => (values ? names.map((name) => quoted(prefix + name)) : []));

  return `# fish completion for bbx

# __bbx_at PATH [first|later]: the line is in that command, and at that argument.
function __bbx_at -a wanted position
    set -l commands ${commands.map(({ path }) => quoted(path)).join(' ')}
    set -l valued ${[...valued('', globals), ...commands.flatMap(({ path, options }) => valued(`${path} `, options))].join(' ')}
    set -l at bbx
    set -l is_value 0
    set -l argument first
    for word in (commandline -opc)[2..-1]
        if test $is_value = 1
            set is_value 0
        else if contains -- $word $valued; or contains -- "$at $word" $valued
            set is_value 1
        else if contains -- "$at $word" $commands
            set at "$at $word"
        else if not string match -q -- '-*' $word
            set argument later
        end
    end
    test "$at" = "$wanted"; and contains -- "$position" '' $argument
end

function __bbx_stored
    set -l line (commandline -opc | string join ' ')
    set -l target (string match -ra -- '(?<= )(?:--demo|(?:${TARGET_FLAGS.join('|')})[ =]\\S+)' $line | string replace ' ' =)
    bbx completion fish --names $argv $target 2>/dev/null
end

complete -c bbx -e
complete -c bbx -f
${[...globals.map(optionRule), ...commands.flatMap(commandRules)].map((rule) => `complete -c bbx ${rule}`).join('\n')}
`;
}

function commandRules({ path, commands, options, first, later }: CompletedCommand): string[] {
  const when = (position: string, rule: string): string =>
    `-n ${quoted(`__bbx_at "${path}" ${position}`.trim())} ${rule}`;
  return [
    ...commands.map(({ name, help }) => when('', `-a ${quoted(name)} -d ${quoted(help)}`)),
    ...options.map((option) => when('', optionRule(option))),
    ...Object.entries({ first, later }).flatMap(([position, values]) =>
      values.paths || values.stored || values.words.length > 0 ? when(position, candidates(values)) : [],
    ),
  ];
}

function optionRule({ names, help, values }: CompletedOption): string {
  const spellings = names.map((name) =>
    name.startsWith('--') ? `-l ${name.slice(2)}` : `-s ${name.slice(1)}`,
  );
  return [...spellings, ...(values ? ['-r', candidates(values)] : []), '-d', quoted(help)].join(' ');
}

function candidates({ words, paths, stored }: Values): string {
  if (stored) return `-f -a ${quoted(`(__bbx_stored ${stored})`)}`;
  if (paths === 'file') return '-F';
  return `-f -a ${quoted(paths ? '(__fish_complete_directories)' : words.join(' '))}`;
}

import type { CompletedCommand, CompletedOption, CompletionTable, Values } from './table.js';

const quoted = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;

export function fishScript({ commands, globals }: CompletionTable): string {
  const valued = (prefix: string, options: CompletedOption[]): string[] =>
    options.flatMap(({ names, values }) => (values ? names.map((name) => quoted(prefix + name)) : []));

  return `# fish completion for bbx

function __bbx_at
    set -l commands ${commands.map(({ path }) => quoted(path)).join(' ')}
    set -l valued ${[...valued('', globals), ...commands.flatMap(({ path, options }) => valued(`${path} `, options))].join(' ')}
    set -l at bbx
    set -l is_value 0
    for word in (commandline -opc)[2..-1]
        if test $is_value = 1
            set is_value 0
        else if contains -- $word $valued; or contains -- "$at $word" $valued
            set is_value 1
        else if contains -- "$at $word" $commands
            set at "$at $word"
        end
    end
    test "$at" = "$argv"
end

complete -c bbx -e
complete -c bbx -f
${[...globals.map(optionRule), ...commands.flatMap(commandRules)].map((rule) => `complete -c bbx ${rule}`).join('\n')}
`;
}

function commandRules({ path, commands, options, values }: CompletedCommand): string[] {
  const rules = [
    ...commands.map(({ name, help }) => `-a ${quoted(name)} -d ${quoted(help)}`),
    ...options.map(optionRule),
    ...(values.paths || values.words.length > 0 ? [candidates(values)] : []),
  ];
  return rules.map((rule) => `-n ${quoted(`__bbx_at ${path}`)} ${rule}`);
}

function optionRule({ names, help, values }: CompletedOption): string {
  const spellings = names.map((name) =>
    name.startsWith('--') ? `-l ${name.slice(2)}` : `-s ${name.slice(1)}`,
  );
  return [...spellings, ...(values ? ['-r', candidates(values)] : []), '-d', quoted(help)].join(' ');
}

function candidates({ words, paths }: Values): string {
  if (paths === 'file') return '-F';
  return `-f -a ${quoted(paths ? '(__fish_complete_directories)' : words.join(' '))}`;
}

/** Makes the commands in a message work as printed: their values quoted, and aimed at the mucua in use. */
import { shellWord } from './safe.js';

/** The flags that chose the mucua. A command without them would go to the current profile. */
export interface Aim {
  demo?: boolean;
  profile?: string;
  server?: string;
  galaxia?: string;
}

const ON_A_MUCUA =
  'search|stats|tags|catalog|map|download|midia|artigo|audit|withdraw|history|changes|undo|upload|imports|' +
  'galaxias|mucuas|mocambolas|sync|rotas|keys|pedidos|copies|status|doctor|api|backup|login|logout|whoami|config';
/** It may run on into plain words, but never past a punctuation mark. */
const COMMAND = new RegExp(
  `bbx (?=(?:${ON_A_MUCUA}|profiles|--profile)\\b|\\{\\{(?:noun|kind)\\}\\})` +
    `((?:[\\p{L}\\d-]|\\.(?=\\S)|\\{\\{\\w+\\}\\}|'[^']*'| (?!bbx ))+)`,
  'gu',
);
const NAMES_ITS_MUCUA = /^(--profile|profiles|mucuas (link|compare)|login (\p{Lu}|\{\{))/u;
const ON_A_GALAXIA = /^(rotas|sync)(?!.* --(all|galaxia))/;
const OWN_SERVER = ' --server {{server}}';
/** Help, a text that is stored, and commands to run on a neighbour. */
const NOT_FOR_THIS_RUN =
  /^(command\.|help\.|backup\.readme|compare\.counts|failure\.(no_key|private_key|backup_awaits_neighbours))/;

/** How a command for this mucua begins. */
export function programFor({ demo, profile, server, galaxia }: Aim): string {
  const flags = Object.entries({ profile, server, galaxia }).flatMap(([name, value]) =>
    value ? `--${name} ${shellWord(value)}` : [],
  );
  return ['bbx', ...(demo ? ['--demo'] : []), ...flags].join(' ');
}

/** It takes the message before its values, so that a title is never taken for a command. */
export function withWorkingAdvice(key: string, message: string, aim: Aim): string {
  if (!message.includes('bbx ') || NOT_FOR_THIS_RUN.test(key)) return message;
  return message.replace(COMMAND, (_, typed: string) => {
    const rest = aim.demo ? typed.replace(OWN_SERVER, '') : typed;
    const program = NAMES_ITS_MUCUA.test(rest)
      ? 'bbx'
      : programFor({
          ...aim,
          server: rest.includes(OWN_SERVER) ? undefined : aim.server,
          galaxia: ON_A_GALAXIA.test(rest) ? aim.galaxia : undefined,
        });
    return `${program} ${rest.replaceAll('}}', ', shell}}')}`;
  });
}

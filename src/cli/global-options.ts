import { integer, type OptionList, type OptionsOf, seconds } from './definition.js';

/** Accepted before or after any command. */
export const GLOBAL_OPTIONS = [
  { flags: '--server <url>', help: 'option.server' },
  { flags: '--profile <name>', help: 'option.profile' },
  { flags: '--demo', help: 'option.demo', conflicts: ['server', 'profile'] },
  { flags: '--galaxia <name>', help: 'option.galaxia' },
  { flags: '--mucua <name>', help: 'option.mucua' },
  { flags: '--locale <code>', help: 'option.locale' },
  { flags: '--ca-file <file>', help: 'option.ca_file', group: 'connection' },
  { flags: '--trust <fingerprint>', help: 'option.trust', group: 'connection' },
  { flags: '--insecure', help: 'option.insecure', group: 'connection' },
  { flags: '--json', help: 'option.json' },
  { flags: '-q, --quiet', help: 'option.quiet' },
  { flags: '-y, --yes', help: 'option.yes' },
  { flags: '--slow', help: 'option.slow', group: 'connection', conflicts: ['no-slow'] },
  { flags: '--no-slow', help: 'option.no_slow', group: 'connection' },
  { flags: '--debug', help: 'option.debug', group: 'connection' },
  { flags: '--timeout <seconds>', help: 'option.timeout', group: 'connection', parse: seconds(0.1) },
  { flags: '--parallel <n>', help: 'option.parallel', group: 'connection', parse: integer(1, 32) },
  { flags: '--wait <seconds>', help: 'option.wait', group: 'connection', parse: seconds(0) },
] as const satisfies OptionList;

export const HELP_OPTION = { flags: '-h, --help', help: 'option.help' } as const;

export type GlobalOptions = OptionsOf<typeof GLOBAL_OPTIONS> & { offline?: true };

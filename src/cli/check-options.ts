import { Failure } from '../domain/failure.js';
import { longName, type OptionDefinition } from './definition.js';
import { chosen, type Flags } from './flags.js';

/** Refuses flags that contradict each other, and the values that an unset shell variable leaves behind. */
export function checkOptions(options: OptionDefinition[], flags: Flags, argv: string[], help: string): void {
  const spellings = new Set(options.flatMap((option) => option.flags.match(/(?<=^| )--?[\w-]+/g) ?? []));

  for (const option of options.filter((each) => flags.has(longName(each)))) {
    const name = `--${longName(option)}`;
    const rival = option.conflicts?.find((other) => flags.has(other));
    if (rival) throw new Failure('conflicting_options', { first: name, second: `--${rival}` });
    if (!option.flags.includes('<')) continue;

    const values = flags.list(longName(option));
    // `--tags $UNSET --dry-run` must not upload for real, nor `--tag "$UNSET"` select everything.
    const isMissing = (value: string): boolean =>
      (spellings.has(value) && !argv.includes(`${name}=${value}`)) || (value.trim() === '' && !option.clears);
    if (values.some(isMissing)) throw new Failure('missing_value', { name, help });

    const { choices } = option;
    const [first, second] = new Set(choices ? values.map((value) => chosen(name, value, choices)) : []);
    if (second)
      throw new Failure('conflicting_options', { first: `${name} ${first}`, second: `${name} ${second}` });
  }
}

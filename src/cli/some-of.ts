const MOST_NAMED = 10;

/** Enough names for a sentence. */
export function someOf(names: string[]): string {
  const rest = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(', ') + (rest > 0 ? ` (+${rest})` : '');
}

/** Each contender's median. They take turns, so that a busy moment of the machine falls on all alike. */
export async function medians<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const names = Object.keys(contenders) as Name[];
  const samples = new Map(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, taken] of samples) taken.push(await contenders[name]());
  }
  const middles = [...samples].map(([name, taken]) => [name, taken.sort((a, b) => a - b)[rounds >> 1]]);
  return Object.fromEntries(middles) as Record<Name, number>;
}

import { chosen } from '../../../domain/text.js';
import { fishScript } from '../../completion/fish.js';
import { bashScript, zshScript } from '../../completion/posix.js';
import { completionTable } from '../../completion/table.js';
import type { Invocation } from '../../invocation.js';
import type { COMPLETION_OPTIONS } from './definitions.js';

const SCRIPTS = { bash: bashScript, zsh: zshScript, fish: fishScript };

export async function completion(invocation: Invocation<typeof COMPLETION_OPTIONS>): Promise<void> {
  const { args, options, output, root, words } = invocation;
  if (options.names) {
    const { storedNames } = await import('../../completion/stored.js');
    return output.lines(await storedNames(invocation, options.names));
  }
  const shell = chosen('SHELL', args[0] ?? '', ['bash', 'zsh', 'fish'] as const);
  const script = SCRIPTS[shell](completionTable(root, words));
  await (output.format === 'json' ? output.json({ shell, script }) : output.write(script));
}

import { chosen } from '../../../domain/text.js';
import { bashScript } from '../../completion/bash.js';
import { fishScript } from '../../completion/fish.js';
import { completionTable } from '../../completion/table.js';
import { zshScript } from '../../completion/zsh.js';
import type { Invocation } from '../../invocation.js';

const SCRIPTS = { bash: bashScript, zsh: zshScript, fish: fishScript };

export async function completion({ args, output, root, words }: Invocation): Promise<void> {
  const shell = chosen('SHELL', args[0] ?? '', ['bash', 'zsh', 'fish'] as const);
  const script = SCRIPTS[shell](completionTable(root, words));
  await (output.mode.json ? output.json({ shell, script }) : output.write(script));
}

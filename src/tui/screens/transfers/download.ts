import type { Saber } from '../../../domain/saber.js';
import type { App } from '../../app.js';

export async function askAndDownload(app: App, items: Saber[]): Promise<boolean> {
  return (await app.dialogs.ask(String(items.length))) !== undefined;
}

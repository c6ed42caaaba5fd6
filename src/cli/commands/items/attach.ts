import { resolve } from 'node:path';
import { isWebAddress } from '../../../domain/address.js';
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { isFailure, stopsBatch } from '../../../domain/failure.js';
import type { JsonObject } from '../../../domain/json.js';
import { type Saber, saberJson, type SaberKind } from '../../../domain/saber.js';
import { fileSource } from '../../../files/source.js';
import { explain } from '../../../present/explain.js';
import type { Connection } from '../../../usecases/core/connection.js';
import { type Attached, attachFile } from '../../../usecases/items/index.js';
import type { Action } from '../../definition.js';
import type { Invocation } from '../../invocation.js';
import { progressBar } from '../../progress.js';
import { confirm } from '../../prompt.js';
import { itemToChange } from './named-item.js';

export function attach(kind: SaberKind): Action {
  return async (invocation): Promise<ExitCode> => {
    const { output, words, args, host } = invocation;
    const paths = args.slice(1);
    // A mistyped name is refused before anything is sent.
    for (const path of paths.filter((each) => !isWebAddress(each))) await fileSource(resolve(host.cwd, path));
    const { connection, item } = await itemToChange(invocation, kind);

    let latest = item;
    const results: JsonObject[] = [];
    for (const path of paths) {
      try {
        const { item: now, result, name } = await attachOne(invocation, connection, item, path);
        latest = now;
        results.push({ path, result, name });
        output.note(words.t(result === 'attached' ? 'item.attached' : 'item.already_attached', { name }));
      } catch (error) {
        if (!isFailure(error) || stopsBatch(error) || paths.length === 1) throw error;
        results.push({ path, result: 'failed', reason: explain(error, words).message });
        if (!output.mode.json) output.fail(error);
      }
    }
    if (output.mode.json) await output.json({ ...saberJson(latest), results });
    return results.some(({ result }) => result === 'failed') ? EXIT.partial : EXIT.done;
  };
}

async function attachOne(
  invocation: Invocation,
  connection: Connection,
  item: Saber,
  path: string,
): Promise<Attached> {
  const { output, words } = invocation;
  const onDoubt = (seconds: number): void => output.note(words.t('import.doubt', { seconds }));
  const send = (replace: boolean): Promise<Attached> => {
    const bar = progressBar(invocation);
    return attachFile(connection, item, path, { replace, onDoubt, onProgress: bar.update }).finally(bar.stop);
  };
  return send(false).catch(async (error: unknown) => {
    if (!isFailure(error, 'file_name_taken') || item.kind !== 'artigo') throw error;
    await confirm(invocation, words.t('item.confirm_replace', error.facts));
    return send(true);
  });
}

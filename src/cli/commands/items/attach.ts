import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { saberJson, type SaberKind } from '../../../domain/saber.js';
import { attachFiles, checkAttachments } from '../../../features/items/attach.js';
import { explain } from '../../../present/explain.js';
import { cleanedText } from '../../../present/upload/gate.js';
import type { Action } from '../../definition.js';
import { confirm } from '../../prompt.js';
import { ATTACH_OPTIONS } from './definitions.js';
import { itemToChange } from './edit.js';

export function attach(kind: SaberKind): Action<typeof ATTACH_OPTIONS> {
  return async (invocation): Promise<ExitCode> => {
    const { output, words, args, host, t } = invocation;
    const paths = args.slice(1);
    await checkAttachments(host, paths);
    const { connection, item } = await itemToChange(invocation, kind);

    const attached = await attachFiles(connection, item, paths, {
      keepsLocation: invocation.options.keepLocation,
      confirmReplace: (name) => confirm(invocation, t('item.confirm_replace', { name })),
      onResult(each) {
        if (each.result !== 'failed')
          output.noteMidway(
            t(each.result === 'attached' ? 'item.attached' : 'item.already_attached', { name: each.name }),
          );
        else output.failResult(each.failure, each.path);
        if (each.result === 'attached' && each.cleaned?.length)
          output.noteMidway(t('gate.is_cleaned', { what: cleanedText(each.cleaned, words) }));
      },
    });
    const latest = attached.findLast((each) => each.result !== 'failed')?.item ?? item;
    const results = attached.map(({ path, ...each }) =>
      each.result === 'failed'
        ? { path, result: each.result, reason: explain(each.failure, words).message }
        : { path, result: each.result, name: each.name, cleaned: each.cleaned ?? [] },
    );
    await output.print({ json: () => ({ ...saberJson(latest), results }) });
    return results.some(({ result }) => result === 'failed') ? EXIT.partial : EXIT.done;
  };
}

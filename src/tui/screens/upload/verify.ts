import { VERDICTS, verifyImport } from '../../../features/upload/verify.js';
import { wrap } from '../../../present/columns.js';
import { safeLine } from '../../../present/safe.js';
import { verdictsText } from '../../../present/upload/upload.js';
import type { App } from '../../app.js';

/** Asks the mucua about each file of an upload, and names those that are not proven, the worst first. */
export async function verifyUpload(app: App, id: string, downloads = false): Promise<void> {
  const words = app.words.get();
  const { t } = words;
  const { state, files } = await app.wait((connection) => verifyImport(connection, id, { downloads }));
  const tally = verdictsText(files, words) || t('imports.nothing_sent');
  const mayProve = !downloads && files.some(({ verdict }) => verdict === 'present');
  if (
    mayProve &&
    (await app.confirm(t('history.verified'), t('history.prove'), `${tally}\n${t('history.prove_why')}`))
  )
    return verifyUpload(app, id, true);
  const doubtful = VERDICTS.slice(1)
    .reverse()
    .flatMap((verdict) => files.filter((each) => each.verdict === verdict))
    .map(({ file, verdict }) => `${t(`imports.verdict.${verdict}`)}: ${safeLine(file.path)}`);
  const texts = [`${t('job.kind.upload')}: ${t(`imports.state.${state}`)}`, tally, ...doubtful];
  await app.dialogs.show(t('history.verified'), (width) => texts.flatMap((text) => wrap(text, width)));
}

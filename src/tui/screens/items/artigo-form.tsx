import type { ReactNode } from 'react';
import type { ArtigoText, Saber } from '../../../domain/saber.js';
import { wordsOf } from '../../../domain/text.js';
import type { Connection } from '../../../engine/connection.js';
import { editDraft } from '../../../features/items/editor.js';
import { editFieldsAndText, publishArtigo, textToEdit } from '../../../features/items/text.js';
import { lookUp } from '../../../features/search/look-up.js';
import { warningText } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { titleOf } from '../../../present/items/saber.js';
import { artigoGateLines } from '../../../present/upload/gate.js';
import type { App } from '../../app.js';
import { useScreen } from '../../kit/context.js';
import { Form } from '../../kit/form.js';
import type { FormField } from '../../kit/form-row.js';
import { Loaded } from '../../kit/notice.js';
import type { Values } from '../../kit/use-draft.js';
import { useLoad } from '../../kit/use-load.js';
import { openItem } from '../../routes/item-paths.js';
import type { ScreenProps } from '../../routes/route.js';
import { fieldsOf, itemFields, savedNote, valuesOf } from './item-fields.js';

const WORDS_SHOWN = 12;
/** Unless its visibility is chosen, a draft is private and what is published is public. */
const NEW_ARTIGO: Values = { is_public: '', status: 'draft' };

export function NewArtigoScreen(): ReactNode {
  const { app, words } = useScreen();
  const { t, locale } = words;

  async function publish(values: Values, connection: Connection): Promise<void> {
    const { item, entries, unstored, deadLinks, failed } = await publishArtigo(
      connection,
      fieldsOf(
        { ...values, is_public: values.is_public || String(values.status === 'published') },
        {},
        words,
      ),
      values.text ?? '',
      undefined,
      { locale },
    );
    // The form stays, and sending it again adds only the pictures.
    if (failed[0]) throw failed[0].failure;
    app.changed();
    openItem(app, item, 'replace');
    const gateNote = artigoGateLines(entries, words).join(' ');
    if (deadLinks.length > 0) app.say(...deadLinksNote(deadLinks, words));
    else if (unstored.length > 0)
      app.say(...(await savedNote(connection, { item, changed: [], unstored }, words)));
    else if (gateNote) app.say('plain', gateNote);
    else
      app.say(
        'good',
        t(item.status === 'published' ? 'artigo.published' : 'artigo.drafted', { title: item.title }),
      );
  }
  return (
    <Form
      title={t('route.new_artigo')}
      fields={artigoFields(app, NEW_ARTIGO, 'markdown')}
      initial={NEW_ARTIGO}
      draft="artigo new"
      submitLabel={({ status }) => t(status === 'published' ? 'form.publish' : 'form.save_draft')}
      onSubmit={publish}
    />
  );
}

export function ArtigoEditScreen({ params: { g, m, id } }: ScreenProps): ReactNode {
  // Always from the mucua: a text from the offline copy would overwrite a newer one.
  const load = useLoad('original', async (connection) => {
    const item = await lookUp(connection, `${g}/${m}/${id}`, 'artigo');
    return { item, original: item.is_local ? await textToEdit(connection, item) : undefined };
  });
  return (
    <Loaded load={load}>{({ item, original }) => <ArtigoEdit item={item} original={original} />}</Loaded>
  );
}

/** Without `original`, as when there is no local copy, only the fields can be edited. */
function ArtigoEdit({ item, original }: { item: Saber; original: ArtigoText | undefined }): ReactNode {
  const { app, words, t } = useScreen();
  const initial = { ...valuesOf(item), text: original?.text ?? '' };

  async function save(values: Values, connection: Connection): Promise<void> {
    const text = values.text === initial.text ? undefined : values.text;
    const edited = await editFieldsAndText(connection, item, fieldsOf(values, initial, words), text);
    const { deadLinks = [] } = edited;
    app.leaveChanged(
      ...(deadLinks.length > 0
        ? deadLinksNote(deadLinks, words)
        : await savedNote(connection, edited, words)),
    );
  }
  return (
    <Form
      title={t('route.edit_artigo')}
      note={titleOf(item, words)}
      fields={artigoFields(app, initial, original?.format)}
      initial={initial}
      draft={`artigo ${item.smid}`}
      submitLabel={t('form.save')}
      onSubmit={save}
    />
  );
}

function artigoFields(app: App, initial: Values, format: ArtigoText['format'] | undefined): FormField[] {
  const words = app.words.get();
  const { t } = words;
  const fields = itemFields('artigo', initial, words);
  if (!format) return fields;

  async function write(before: string): Promise<string> {
    // The link may drop while the editor has the terminal.
    app.saver.flush();
    const { text, discard } = await app.terminal.lend(() => editDraft(app.connection.host, before, format));
    // The editor's file goes only once the form's draft holds the text.
    app.saver.afterNextFlush(discard);
    return text;
  }
  function summary(text: string): string {
    const all = wordsOf(text);
    return all.length > 0
      ? t('artigo.text_words', { count: all.length, start: all.slice(0, WORDS_SHOWN).join(' ') })
      : t('artigo.text_empty');
  }
  const text: FormField = {
    name: 'text',
    label: t('artigo.text'),
    required: true,
    isLong: true,
    hint: t('artigo.text_hint'),
    picker: { label: t('key.write'), summary, pick: write },
  };
  return fields.toSpliced(2, 0, text);
}

function deadLinksNote(targets: string[], words: Words): ['bad', string] {
  return [
    'bad',
    warningText({ kind: 'upload_dead_links', count: targets.length, names: targets.join(', ') }, words),
  ];
}

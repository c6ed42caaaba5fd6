import { Fragment, type ReactElement } from 'react';
import type { ArtigoText } from '../../../domain/saber.js';
import type { SiteFile, SiteItem } from '../../../features/download/site.js';
import { safeLine, safeText } from '../../safe.js';
import { articleOf } from './article.js';
import { type Context, playerOf } from './links.js';
import { Byline, Tags } from './lists.js';

interface Props {
  context: Context;
  entry: SiteItem;
  text: ArtigoText | undefined;
}

export function Item({ context, entry: { item, files, missing }, text }: Props): ReactElement {
  const { t } = context.words;
  const article = text && articleOf(text, item.title, files, context.href);
  const description = item.description && <p className="lines">{safeText(item.description)}</p>;
  const credits = [
    [t('field.author'), item.author],
    [t('field.contributor'), item.contributor.join('; ')],
    [t('field.publisher'), item.publisher],
    [t('field.mocambo'), item.mocambo],
    [t('field.language'), item.language],
    [t('field.relation'), item.relation],
    [t('field.rights'), item.rights ?? t('site.no_rights')],
  ].filter(([, value]) => value);

  return (
    <>
      <p className="soft">
        <Byline context={context} item={item} />
      </p>
      {item.kind === 'artigo' && description}
      {article && <article className="text" dangerouslySetInnerHTML={{ __html: article.html }} />}
      {text && !article && <article className="text lines">{safeText(text.text)}</article>}
      {files
        .filter((file) => !article?.shown.has(file))
        .map((file, index) => (
          <Figure key={index} context={context} file={file} title={item.title} />
        ))}
      {missing > 0 && <p className="file soft">{t('site.missing', { count: missing })}</p>}
      {item.kind === 'midia' && description}
      <Tags context={context} tags={item.tags.map((tag) => ({ tag }))} />
      <h2>{t('site.credits')}</h2>
      <dl>
        {credits.map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{safeLine(value ?? '')}</dd>
          </Fragment>
        ))}
      </dl>
    </>
  );
}

function Figure({ context, file, title }: { context: Context; file: SiteFile; title: string }): ReactElement {
  const player = playerOf(file);
  const src = context.href(file.saved);
  // A page or a drawing from outside could run its scripts if it were opened in place.
  const isInert =
    /\.(jpe?g|png|gif|webp|pdf|txt)$/i.test(file.saved) || player === 'audio' || player === 'video';
  return (
    <figure className={player === 'picture' || player === 'video' ? undefined : 'file'}>
      {player === 'picture' && <img src={src} alt={safeLine(file.caption ?? title)} loading="lazy" />}
      {player === 'audio' && <audio src={src} controls preload="metadata" />}
      {player === 'video' && <video src={src} controls playsInline preload="metadata" />}
      <figcaption>
        {file.caption && <span>{safeLine(file.caption)}</span>}
        <a href={src} download={isInert ? undefined : ''}>
          {safeLine(file.saved)}
        </a>
        {` · ${context.words.format.bytes(file.size)}`}
      </figcaption>
    </figure>
  );
}

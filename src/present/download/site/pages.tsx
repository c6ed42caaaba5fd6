import { Fragment, type ReactElement, type ReactNode } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { type ArtigoText, MEDIA_TYPES } from '../../../domain/saber.js';
import type { Site, SiteFile, SiteItem, SitePage } from '../../../features/download/site.js';
import type { Words } from '../../i18n.js';
import { titleOf } from '../../items/saber.js';
import { safeLine, safeText } from '../../safe.js';
import { articleOf } from './article.js';
import {
  type Context,
  contextAt,
  type Group,
  groupList,
  GROUPS,
  itemBehind,
  itemPage,
  listPage,
  playerOf,
} from './links.js';
import { Byline, Cards, Chips, Credits, Pager } from './lists.js';
import { STYLE } from './style.js';

const CARDS_PER_PAGE = 36;
const CREDITS_PER_PAGE = 500;
const TAGS_ON_INDEX = 8;

interface Grouped {
  value: string;
  count: number;
  items: SiteItem[];
}

/** Every page of the site. The first page comes last, so that it never leads to one that is not there yet. */
export async function* sitePages(site: Site, words: Words): AsyncGenerator<SitePage> {
  const { t } = words;
  const types = [...MEDIA_TYPES, 'artigo' as const]
    .map((type) => ({
      list: type,
      label: t(`site.type.${type}`),
      items: site.items.filter(({ item }) => item.type === type),
    }))
    .filter(({ items }) => items.length > 0);
  const groups = (Object.keys(GROUPS) as Group[])
    .map((group) => ({
      group,
      list: `${group}s`,
      label: t(`site.by.${group}`),
      values: groupsOf(site.items, group),
    }))
    .filter(({ values }) => values.length > 0);
  const tags = groups.find(({ group }) => group === 'tag')?.values ?? [];
  const menu: MenuEntry[] = [
    { list: 'all', label: t('site.all') },
    ...types,
    ...groups,
    { list: 'credits', label: t('site.credits') },
  ];

  function page(
    path: string,
    title: string,
    list: string | undefined,
    body: (context: Context) => ReactNode,
  ): SitePage {
    const context = contextAt(path, site, words);
    const html = renderToStaticMarkup(
      <Layout
        context={context}
        menu={menu}
        list={list}
        title={safeLine(title)}
        isNarrow={!list || list === 'credits'}
      >
        {body(context)}
      </Layout>,
    );
    return { path, html: `<!doctype html>\n${html}\n` };
  }

  function* listPages(list: string, title: string, items: SiteItem[]): Generator<SitePage> {
    const [List, perPage] = list === 'credits' ? [Credits, CREDITS_PER_PAGE] : [Cards, CARDS_PER_PAGE];
    const pages = Math.max(1, Math.ceil(items.length / perPage));
    for (let number = pages; number >= 1; number--) {
      yield page(listPage(site, list, number), title, list, (context) => (
        <>
          <p className="soft">{t('site.items', { count: items.length })}</p>
          {list === 'all' && <Chips context={context} group="tag" values={tags.slice(0, TAGS_ON_INDEX)} />}
          <List context={context} items={items.slice((number - 1) * perPage, number * perPage)} />
          <Pager context={context} list={list} page={number} pages={pages} />
        </>
      ));
    }
  }

  for (const entry of site.items) {
    const text = await entry.readText?.();
    yield page(itemPage(site, entry), titleOf(entry.item, words), undefined, (context) => (
      <Item context={context} entry={entry} text={text} />
    ));
  }
  for (const { list, label, items } of types) yield* listPages(list, label, items);
  const { compare } = new Intl.Collator(words.language);
  for (const { group, list, label, values } of groups) {
    for (const { value, items } of values) yield* listPages(groupList(group, value), value, items);
    const sorted = values.toSorted((first, second) => compare(first.value, second.value));
    yield page(listPage(site, list), label, list, (context) => (
      <Chips context={context} group={group} values={sorted} />
    ));
  }
  yield* listPages('credits', t('site.credits'), site.items);
  yield* listPages('all', t('site.collection'), site.items);
}

/** The most used first. */
function groupsOf(items: SiteItem[], group: Group): Grouped[] {
  const lists = new Map<string, Grouped>();
  for (const entry of items) {
    for (const value of GROUPS[group](entry.item)) {
      const list = groupList(group, value);
      const grouped = lists.get(list) ?? { value, count: 0, items: [] };
      if (grouped.items.at(-1) !== entry) grouped.count = grouped.items.push(entry);
      lists.set(list, grouped);
    }
  }
  return [...lists.values()].sort((first, second) => second.count - first.count);
}

interface ItemPageProps {
  context: Context;
  entry: SiteItem;
  text: ArtigoText | undefined;
}

function Item({ context, entry, text }: ItemPageProps): ReactElement {
  const { item, files, missing } = entry;
  const { t } = context.words;
  const article = text && articleOf(text, entry, context);
  const description = item.description && <p className="lines">{safeText(item.description)}</p>;
  const { site, href } = context;
  const related = itemBehind(site, item.relation ?? '');
  const [author] = GROUPS.author(item);
  const credits = [
    [t('field.author'), author, author && listPage(site, groupList('author', author))],
    [t('field.contributor'), item.contributor.join('; ')],
    [t('field.publisher'), item.publisher],
    [t('field.mocambo'), item.mocambo],
    [t('field.language'), item.language],
    related
      ? [t('field.relation'), titleOf(related.item, context.words), itemPage(site, related)]
      : [t('field.relation'), item.relation],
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
      <Chips context={context} group="tag" values={item.tags.map((value) => ({ value }))} />
      <h2>{t('site.credits')}</h2>
      <dl>
        {credits.map(([label, value, page]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{page ? <a href={href(page)}>{safeLine(value ?? '')}</a> : safeLine(value ?? '')}</dd>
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

/** A second guard behind the sanitiser: no script runs, and nothing comes from a network. */
const POLICY = [
  "default-src 'none'",
  "style-src 'unsafe-inline'",
  "img-src 'self' file: content: data:",
  "media-src 'self' file: content:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

interface MenuEntry {
  list: string;
  label: string;
}

interface LayoutProps {
  context: Context;
  menu: MenuEntry[];
  /** The entry of the menu that this page belongs to. */
  list?: string;
  title: string;
  isNarrow?: boolean;
  children: ReactNode;
}

function Layout({ context, menu, list, title, isNarrow, children }: LayoutProps): ReactElement {
  const { site, words, href } = context;
  const name = safeLine(site.galaxias.slice(0, 3).join(' · ')) || 'Baobáxia';
  return (
    <html lang={words.language}>
      <head>
        <meta charSet="utf-8" />
        <meta httpEquiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · ${name}`}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLE }} />
      </head>
      <body>
        <header>
          <div>
            <a className="name" href={href(site.index)}>
              {name}
            </a>
            <nav>
              {menu.map((entry) => (
                <a
                  key={entry.list}
                  href={href(listPage(site, entry.list))}
                  aria-current={entry.list === list ? 'page' : undefined}
                >
                  {entry.label}
                </a>
              ))}
            </nav>
          </div>
        </header>
        <main className={isNarrow ? 'narrow' : undefined}>
          <h1>{title}</h1>
          {children}
        </main>
        <footer>{words.t('site.footer')}</footer>
      </body>
    </html>
  );
}

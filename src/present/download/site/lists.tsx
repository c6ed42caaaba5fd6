import type { ReactElement } from 'react';
import type { Saber } from '../../../domain/saber.js';
import type { SiteItem } from '../../../features/download/site.js';
import { MOST_COVER_BYTES } from '../../../features/download/site-thumbnails.js';
import { titleOf } from '../../items/saber.js';
import { safeLine } from '../../safe.js';
import { type Context, type Group, groupList, itemPage, listPage, playerOf } from './links.js';

const ICONS: Record<Saber['type'], string> = {
  imagem: 'M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 5M16 9h.01',
  video: 'M3 5h18v14H3zM10 9l5 3-5 3z',
  audio: 'M4 10v4M8 7v10M12 4v16M16 8v8M20 11v2',
  arquivo: 'M6 3h8l5 5v13H6zM14 3v5h5',
  artigo: 'M12 6C10 4.5 6 4.5 3 5v13c3-.5 7-.5 9 1 2-1.5 6-1.5 9-1V5c-3-.5-7-.5-9 1zM12 6v13',
};

interface Listed {
  context: Context;
  items: SiteItem[];
}

export function Cards({ context, items }: Listed): ReactElement {
  const { site, words, href } = context;
  return (
    <ul className="cards">
      {items.map((entry) => {
        const { item, files } = entry;
        const small = files.find(
          (file) => file.thumbnail ?? (playerOf(file) === 'picture' && file.size <= MOST_COVER_BYTES),
        );
        const cover = small?.thumbnail ?? small?.saved;
        return (
          <li key={item.smid}>
            <a href={href(itemPage(site, entry))}>
              {cover ? (
                <img className="cover" src={href(cover)} alt="" loading="lazy" decoding="async" />
              ) : (
                <span className={`cover ${item.type}`}>
                  <svg viewBox="0 0 24 24" aria-hidden="true">
                    <path d={ICONS[item.type]} />
                  </svg>
                </span>
              )}
              <strong>{safeLine(titleOf(item, words))}</strong>
              <small className="soft">
                <Byline context={context} item={{ ...item, author: null }} />
              </small>
            </a>
          </li>
        );
      })}
    </ul>
  );
}

export function Byline({ context: { words }, item }: { context: Context; item: Saber }): ReactElement {
  const parts = [words.t(`type.${item.type}`), item.author, item.date && words.format.date(item.date)];
  return (
    <>
      {safeLine(parts.filter(Boolean).join(' · '))}
      {!item.is_public && <span className="private">{` · ${words.t('saber.private')}`}</span>}
    </>
  );
}

interface ChipsProps {
  context: Context;
  group: Group;
  values: { value: string; count?: number }[];
}

export function Chips({ context: { site, words, href }, group, values }: ChipsProps): ReactElement | null {
  if (values.length === 0) return null;
  return (
    <ul className="chips">
      {values.map(({ value, count }, index) => (
        <li key={index}>
          <a href={href(listPage(site, groupList(group, value)))}>
            {safeLine(value)} {count !== undefined && <small>{words.format.number(count)}</small>}
          </a>
        </li>
      ))}
    </ul>
  );
}

export function Credits({ context, items }: Listed): ReactElement {
  const { site, words, href } = context;
  return (
    <ul className="credits">
      {items.map((entry) => {
        const { item } = entry;
        const people = [item.author, ...item.contributor, item.publisher].filter(Boolean).join('; ');
        return (
          <li key={item.smid}>
            <a href={href(itemPage(site, entry))}>{safeLine(titleOf(item, words))}</a>
            {people && <small>{safeLine(people)}</small>}
            <small className="soft">{`${words.t('field.rights')}: ${safeLine(item.rights ?? words.t('site.no_rights'))}`}</small>
          </li>
        );
      })}
    </ul>
  );
}

interface Paged {
  context: Context;
  list: string;
  page: number;
  pages: number;
}

export function Pager({ context: { site, words, href }, list, page, pages }: Paged): ReactElement | null {
  if (pages < 2) return null;
  return (
    <nav className="pager">
      {page > 1 && <a href={href(listPage(site, list, page - 1))}>{words.t('site.previous')}</a>}
      <span className="soft">{words.t('site.page', { page, pages })}</span>
      {page < pages && <a href={href(listPage(site, list, page + 1))}>{words.t('site.next')}</a>}
    </nav>
  );
}

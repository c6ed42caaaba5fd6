import type { ReactElement, ReactNode } from 'react';
import { safeLine } from '../../safe.js';
import { type Context, listPage } from './links.js';
import { STYLE } from './style.js';

/** A second guard behind the sanitiser: no script runs, and nothing comes from a network. */
const POLICY = [
  "default-src 'none'",
  "style-src 'unsafe-inline'",
  "img-src 'self' file: content: data:",
  "media-src 'self' file: content:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

export interface MenuEntry {
  list: string;
  label: string;
}

interface Props {
  context: Context;
  menu: MenuEntry[];
  /** The entry of the menu that this page belongs to. */
  list?: string;
  title: string;
  isNarrow?: boolean;
  children: ReactNode;
}

export function Layout({ context, menu, list, title, isNarrow, children }: Props): ReactElement {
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

import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, it } from 'vitest';
import { htmlTitle } from '../../src/files/html-title.js';
import { articleLines } from '../../src/present/items/article/article.js';
import { createStyle } from '../../src/present/style.js';

const set = (text, format = 'markdown', width = 30) =>
  articleLines({ text, format }, width, createStyle('none'));

describe('an artigo in a terminal', () => {
  it.each([
    ['---\r\ntitle: A\r\n---\r\n# Olá &amp; tchau', ['Olá & tchau', '═══════════']],
    ['---\n\nprosa\n\n---', ['─'.repeat(30), '', 'prosa', '', '─'.repeat(30)]],
    ['- a\n  - **b**\n    1. c\n- [x] d', ['• a', '  - b', '    1. c', '• [x] d']],
    ['9. a\n10. b', [' 9. a', '10. b']],
    ['> um\n>\n> dois', ['│ um', '│', '│ dois']],
    ['```\na  <b>\n```', ['  a  <b>']],
    ['[mapa](/m) ![roda](r.jpg)', ['mapa (/m) [roda] (r.jpg)']],
    ['<https://mucua.example>', ['https://mucua.example']],
    ['|Dia|N|\n|-|-:|\n|sábado|12|', ['Dia      N', '──────  ──', 'sábado  12']],
    ['um  \ndois\ntrês', ['um', 'dois três']],
    [
      'Roda[^3] e [^9].\n\n[^3]: Ver\n    **isto**.\n\n    E mais.\n[^a]: Solta\n\nFim',
      [
        'Roda[3] e [^9].',
        '',
        'Fim',
        '',
        '─'.repeat(30),
        '',
        '[3] Ver isto.',
        '',
        '    E mais.',
        '',
        '[a] Solta',
      ],
    ],
    ['`[^1]` um[^1]\n[^1]: nota', ['[^1] um[1]', '', '─'.repeat(30), '', '[1] nota']],
  ])('sets %j', (text, lines) => expect(set(text)).toEqual(lines));

  it('shows of a web page what a browser would', () => {
    const page =
      '<head><title>T</title></head><script>x()</script><span><p>a&ccedil;a&iacute;<br>b<p>c</span><!-- d -->';
    expect(set(page, 'html')).toEqual(['açaí', 'b', '', 'c']);
  });

  it('sets a table that cannot fit as records', () => {
    expect(set('|a|b|\n|-|-|\n|mandioca|farinha|', 'markdown', 12)).toEqual(['a: mandioca', 'b: farinha']);
  });

  it('sets a text that has a whole photo pasted into it', () => {
    expect(set(`![roda](data:image/png;base64,${'A'.repeat(3_000_000)})\n\n*fim*`)).toEqual([
      '[roda]',
      '',
      'fim',
    ]);
  });

  it('survives endless nesting', () => {
    expect(set(`${'<b>'.repeat(8000)}fim`, 'html').join('')).toContain('fim');
  });

  it('always gives clean lines that fit and close their styles', () => {
    const piece = fc.constantFrom(
      ...[
        '# ',
        '- ',
        '1. ',
        '> ',
        '\n',
        '\n\n',
        '**',
        '*',
        '`',
        '```',
        '|',
        '|-|-|',
        '[a](b)',
        ' ',
        '    ',
        '\t',
      ],
      ...[
        '<ul><li>',
        '<table><tr><td>',
        '<td>',
        '<pre>',
        '<b>',
        '<h1>',
        '<hr>',
        '&#27;[2J',
        '\x1b]0;x\x07',
        '&#x202e;',
      ],
      ...['palavra', 'inconstitucionalissimamente', '漢字', '👩🏾‍🌾', 'e\u0301'],
    );
    const article = fc.record({
      text: fc.array(piece, { maxLength: 40, size: 'max' }).map((pieces) => pieces.join('')),
      format: fc.constantFrom('markdown', 'html'),
    });
    const holds = (text, width) => {
      for (const line of articleLines(text, width, createStyle('colour'))) {
        const codes = line.split('\x1b[').slice(1);
        const closing = codes.filter((code) => /^(2[2-7]|39)m/.test(code));
        expect(stringWidth(line)).toBeLessThanOrEqual(width);
        expect(codes.every((code) => /^(38;5;)?\d+m/.test(code))).toBe(true);
        expect(closing.length * 2).toBe(codes.length);
        expect(stripVTControlCharacters(line)).not.toMatch(/[\p{Cc}\u202e]/u);
      }
    };
    fc.assert(fc.property(article, fc.integer({ min: 4, max: 60 }), holds), { seed: 7, numRuns: 300 });
  });
});

it.each([
  [
    '<html><head><TITLE>\n Can&ccedil;&atilde;o de\n roda </TITLE></head><body><h1>Outro</h1>',
    'Canção de roda',
  ],
  ['<!-- <title>velho</title> --><title>Novo</title>', 'Novo'],
  ['<p>a</p><svg><title>desenho</title></svg>', undefined],
  ['<title> </title>', undefined],
])('the title of %j', (html, title) => expect(htmlTitle(html)).toBe(title));

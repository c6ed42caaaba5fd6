/** Just enough of a terminal to show what the painter's bytes leave on the screen. */
export function glass() {
  let rows = [];
  let [row, column, style] = [0, 0, ''];
  // eslint-disable-next-line no-control-regex -- a terminal reads control codes
  const token = /\x1b[P_][^\x1b]*\x1b\\|\x1b\][^\x07]*\x07|\x1b\[([?\d;]*)([a-zA-Z])|([^])/gu;
  return {
    write(bytes) {
      for (const [, parameters, final, text] of bytes.matchAll(token)) {
        if (text) (rows[row] ??= [])[column++] = { text, style };
        if (final === 'H')
          [row, column = 0] = parameters.split(';').map((number) => (Number(number) || 1) - 1);
        if (final === 'X') rows[row]?.fill(undefined, column, column + Number(parameters));
        if (final === 'C') column += Number(parameters);
        if (final === 'K') rows[row]?.splice(column);
        if (final === 'J') rows = [];
        if (final === 'm') style = parameters.replace(/^;/, '');
      }
    },
    styleAt: (atRow, atColumn) => rows[atRow]?.[atColumn]?.style,
    text: () =>
      Array.from(rows, (cells = []) =>
        Array.from(cells, (cell) => cell?.text ?? ' ')
          .join('')
          .trimEnd(),
      )
        .join('\n')
        .trimEnd(),
  };
}

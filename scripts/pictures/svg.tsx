import xterm, { type IBufferCell } from '@xterm/headless';
import type { ReactElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';

const [COLUMNS, ROWS] = [80, 24];
const [CELL_WIDTH, CELL_HEIGHT, MARGIN] = [8, 17, 10];
const [WIDTH, HEIGHT] = [COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN];
const [INK, PAPER] = ['#e8e2d6', '#1d1a17'];

/** Neighbouring cells that look alike. */
interface Run {
  row: number;
  column: number;
  text: string;
  look: { ink: string; paper: string; isBold: boolean; isDim: boolean };
}

/** Side by side, the screens that these streams of bytes leave on a terminal. */
export async function svgOf(outputs: Buffer[]): Promise<string> {
  const screens = await Promise.all(outputs.map(runsOf));
  const svg = (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      viewBox={`0 0 ${screens.length * (WIDTH + MARGIN) - MARGIN} ${HEIGHT}`}
      fontFamily="'DejaVu Sans Mono', Menlo, Consolas, monospace"
      fontSize={13.3}
    >
      {screens.map((runs, index) => (
        <g key={index} transform={`translate(${index * (WIDTH + MARGIN)})`}>
          <rect width={WIDTH} height={HEIGHT} rx={8} fill={PAPER} />
          {runs.map((run, key) => (
            <Cells key={key} {...run} />
          ))}
        </g>
      ))}
    </svg>
  );
  return `${renderToStaticMarkup(svg)}\n`;
}

function Cells({ row, column, text, look }: Run): ReactElement {
  const box = {
    x: MARGIN + column * CELL_WIDTH,
    y: MARGIN + row * CELL_HEIGHT,
    width: text.length * CELL_WIDTH,
  };
  // A font's half block leaves gaps between rows.
  const isPicture = text.startsWith('▀');
  return (
    <>
      {look.paper !== PAPER && (
        <rect {...box} height={CELL_HEIGHT} fill={look.paper} shapeRendering="crispEdges" />
      )}
      {isPicture && <rect {...box} height={CELL_HEIGHT / 2} fill={look.ink} shapeRendering="crispEdges" />}
      {!isPicture && text.trim() && (
        <text
          x={box.x}
          y={box.y + 13}
          textLength={box.width}
          xmlSpace="preserve"
          fill={look.ink}
          fontWeight={look.isBold ? 'bold' : undefined}
          opacity={look.isDim ? 0.6 : undefined}
        >
          {text}
        </text>
      )}
    </>
  );
}

async function runsOf(output: Buffer): Promise<Run[]> {
  const terminal = new xterm.Terminal({ cols: COLUMNS, rows: ROWS, allowProposedApi: true });
  await new Promise<void>((resolve) => terminal.write(output, resolve));
  const runs: Run[] = [];
  for (let row = 0; row < ROWS; row++) {
    for (let column = 0; column < COLUMNS; column++) {
      const cell = terminal.buffer.active.getLine(row)?.getCell(column);
      if (!cell) continue;
      const [text, look, last] = [cell.getChars() || ' ', lookOf(cell), runs.at(-1)];
      const goesOn = last?.row === row && JSON.stringify(last.look) === JSON.stringify(look);
      if (goesOn && last.text.startsWith('▀') === (text === '▀')) last.text += text;
      else runs.push({ row, column, text, look });
    }
  }
  return runs;
}

function lookOf(cell: IBufferCell): Run['look'] {
  const front = colourOf(cell.getFgColor()) ?? INK;
  const back = colourOf(cell.getBgColor()) ?? PAPER;
  const [ink, paper] = cell.isInverse() ? [back, front] : [front, back];
  return { ink, paper, isBold: Boolean(cell.isBold()), isDim: Boolean(cell.isDim()) };
}

/** One of xterm's 256: after the first sixteen, which the screens never use, come a cube of 6 × 6 × 6, and greys. */
function colourOf(number: number): string | undefined {
  if (number < 16) return undefined;
  const steps = [36, 6, 1].map((unit) => Math.floor((number - 16) / unit) % 6);
  const levels = steps.map((step) => (number >= 232 ? 8 + 10 * (number - 232) : step && 55 + 40 * step));
  return `#${Buffer.from(levels).toString('hex')}`;
}

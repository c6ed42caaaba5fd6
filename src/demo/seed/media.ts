import jpeg from 'jpeg-js';

type Colour = [number, number, number];

const [WIDTH, HEIGHT] = [96, 64];
const SKIES: [Colour, Colour][] = [
  [
    [40, 60, 140],
    [250, 160, 70],
  ],
  [
    [70, 150, 220],
    [210, 235, 245],
  ],
  [
    [60, 20, 80],
    [230, 90, 80],
  ],
  [
    [10, 20, 50],
    [60, 110, 140],
  ],
];
const SAMPLE_RATE = 8000;
const PENTATONIC_HZ = [220, 247, 277, 330, 370];

/** A baobab on a hill. `variant` chooses the sky and places the sun and the tree. */
export function picture(variant: number, sunrise = 0): Buffer {
  const [high, low] = SKIES[variant % SKIES.length] ?? [
    [0, 0, 0],
    [0, 0, 0],
  ];
  const [sun, tree] = [12 + ((variant * 23) % 72), 22 + ((variant * 37) % 52)];
  const colourAt = (x: number, y: number): number[] => {
    if (y > 50 + 3 * Math.sin(x / 14 + variant)) return [70, 50, 25];
    if (Math.abs(x - tree) < 2.5 + (y - 24) / 9 && y > 24) return [50, 30, 20];
    if (((x - tree) / 19) ** 2 + ((y - 21) / (6 + Math.sin(x))) ** 2 < 1) return [30, 85, 40];
    if (Math.hypot(x - sun, y - 36 + sunrise) < 7) return [255, 230, 130];
    return high.map((channel, index) => channel + (((low[index] ?? 0) - channel) * y) / 52);
  };
  const data = Buffer.alloc(WIDTH * HEIGHT * 4, 255);
  for (let pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
    data.set(colourAt(pixel % WIDTH, Math.floor(pixel / WIDTH)), pixel * 4);
  return jpeg.encode({ width: WIDTH, height: HEIGHT, data }, 80).data;
}

/** A second and a half of plucked notes, as WAV. */
export function sound(variant: number): Buffer {
  const noteLength = SAMPLE_RATE / 4;
  const samples = Buffer.from(
    Array.from({ length: noteLength * 6 }, (_, at) => {
      const note = Math.floor(variant / 5 ** (Math.floor(at / noteLength) % 3)) + Math.floor(at / noteLength);
      const wave = Math.sin((2 * Math.PI * (PENTATONIC_HZ[note % 5] ?? 0) * at) / SAMPLE_RATE);
      return 128 + 100 * wave * (1 - (at % noteLength) / noteLength);
    }),
  );
  const format = numbers(1 | (1 << 16), SAMPLE_RATE, SAMPLE_RATE, 1 | (8 << 16));
  return chunk('RIFF', 'WAVE', chunk('fmt ', format), chunk('data', samples));
}

/** A sunrise of four frames, as Motion JPEG in AVI. */
export function film(variant: number): Buffer {
  const frames = [0, 7, 14, 21].map((sunrise) => chunk('00dc', picture(variant, sunrise)));
  const header = chunk('avih', numbers(500_000, 0, 0, 0, frames.length, 0, 1, 0, WIDTH, HEIGHT, 0, 0, 0, 0));
  const stream = chunk(
    'strh',
    'vidsMJPG',
    numbers(0, 0, 0, 1, 2, 0, frames.length, 0, 0, 0, 0, WIDTH | (HEIGHT << 16)),
  );
  const format = chunk(
    'strf',
    numbers(40, WIDTH, HEIGHT, 1 | (24 << 16)),
    'MJPG',
    numbers(WIDTH * HEIGHT * 3, 0, 0, 0, 0),
  );
  const headers = chunk('LIST', 'hdrl', header, chunk('LIST', 'strl', stream, format));
  return chunk('RIFF', 'AVI ', headers, chunk('LIST', 'movi', ...frames));
}

function numbers(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 4);
  values.forEach((value, index) => bytes.writeUInt32LE(value, index * 4));
  return bytes;
}

function chunk(id: string, ...parts: (Buffer | string)[]): Buffer {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from(id), numbers(body.length), body, Buffer.alloc(body.length % 2)]);
}

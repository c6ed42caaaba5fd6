import { narrowWidth } from '../../src/present/narrow.js';

// esbuild runs a required module at the first call, and an imported one at the start.
export default function stringWidth(text, options) {
  const quick = typeof text === 'string' && !options ? narrowWidth(text) : undefined;
  // eslint-disable-next-line @typescript-eslint/no-require-imports, no-undef -- see above
  return quick ?? require('string-width').default(text, options);
}

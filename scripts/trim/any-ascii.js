// Its tables are half a megabyte, and only a rare letter needs them. The build puts them in a file of their own.
import { createRequire } from 'node:module';

const load = createRequire(import.meta.url);

export default (text) => load('./any-ascii.cjs').default(text);

import { writeFileSync } from 'node:fs';
import { generatedPages } from './manual.js';

for (const [path, text] of Object.entries(generatedPages()))
  writeFileSync(new URL(`../${path}`, import.meta.url), text);

import { Failure, isFailure } from '../../domain/failure.js';
import type { Place, Saber } from '../../domain/saber.js';
import type { CatalogWriter } from '../../store/catalog-file.js';
import { isIntact, lineOf, summaryIn } from '../../store/catalog-row.js';
import type { Catalog } from './catalog.js';

export interface Differences {
  count: number;
  added: number;
  changed: number;
  removed: number;
}

/** The catalogue being written, and how it differs from the old one. */
export class CatalogBuilder {
  /** Checksums of the old records that have not been met again. */
  readonly unmet = new Map<string, number>();
  readonly places = new Map<string, Place>();
  readonly #tally = { count: 0, added: 0, changed: 0, removed: 0 };

  constructor(readonly writer: CatalogWriter) {}

  /** Gives `old` back unless it is damaged. */
  startFrom(old: Catalog | undefined): Catalog | undefined {
    try {
      for (const { summary, line } of old?.rows() ?? []) {
        if (!isIntact(line, summary)) throw new Failure('catalog_damaged', {});
        this.unmet.set(summary.smid, summary.sum);
      }
      return old;
    } catch (error) {
      if (!isFailure(error, 'catalog_damaged')) throw error;
      this.unmet.clear();
      return undefined;
    }
  }

  put(item: Saber): void {
    const { smid, galaxia_smid, mucua_smid } = item;
    const line = lineOf(item);
    const sum = this.unmet.get(smid);
    if (sum === undefined) this.#tally.added++;
    else if (sum !== summaryIn(line).sum) this.#tally.changed++;
    this.places.set(`${galaxia_smid}/${mucua_smid}`, { galaxia_smid, mucua_smid });
    this.#write(smid, line);
  }

  drop(smid: string): void {
    if (this.unmet.delete(smid)) this.#tally.removed++;
  }

  keepRestOf(old: Catalog): void {
    for (const { summary, line } of old.rows())
      if (this.unmet.has(summary.smid)) this.#write(summary.smid, line);
  }

  tally(): Differences {
    return { ...this.#tally, removed: this.#tally.removed + this.unmet.size };
  }

  #write(smid: string, line: Buffer): void {
    this.unmet.delete(smid);
    this.writer.add(line);
    this.#tally.count++;
  }
}

import type { Directory, Galaxia, Named } from '../../domain/directory.js';
import { Failure } from '../../domain/failure.js';
import type { Place } from '../../domain/saber.js';
import { fold } from '../../domain/text.js';
import type { Connection } from '../../engine/connection.js';
import { destination, directory } from '../../engine/places.js';

/** Where a bag's places are on this mucua: under the same smid, or else the same name. */
export class PlaceMap {
  private constructor(
    private readonly old: Directory,
    readonly listed: Directory,
    /** The mucua that takes the items of one that is unknown here. A mucua is a computer, so none is invented. */
    private readonly ownMucua: string,
    /** What `--galaxia` and `--mucua` chose, for every item. */
    private readonly chosen: Partial<Place>,
  ) {}

  static async on(connection: Connection, old: Directory): Promise<PlaceMap> {
    const { galaxia, mucua } = connection.choices;
    const listed = await directory(connection);
    const usual = galaxia || mucua ? await destination(connection) : undefined;
    const own = usual?.mucua ?? (await connection.client.mucuas.default());
    const chosen = { galaxia_smid: galaxia && usual?.galaxia_smid, mucua_smid: mucua && usual?.mucua_smid };
    return new PlaceMap(old, listed, own.smid, chosen);
  }

  /** The galaxias among `smids` that have to be created first. */
  galaxiasToCreate(smids: Set<string> | 'all'): Galaxia[] {
    const wanted = this.old.galaxias.filter(
      ({ smid }) => (smids === 'all' || smids.has(smid)) && !this.#galaxia(smid),
    );
    return wanted.filter((each) => wanted.find(({ name }) => fold(name) === fold(each.name)) === each);
  }

  /** Where a new galaxia starts. */
  mucuaOf({ default_mucua }: Galaxia): string {
    return this.#mucua(default_mucua ?? '');
  }

  /** `undefined` while its galaxia is yet to be created. */
  of({ galaxia_smid, mucua_smid }: Place): Place | undefined {
    const galaxia = this.#galaxia(galaxia_smid);
    if (!galaxia && !this.old.galaxias.some(({ smid }) => smid === galaxia_smid))
      throw new Failure('backup_galaxia_unknown', { galaxia: galaxia_smid });
    return galaxia ? { galaxia_smid: galaxia, mucua_smid: this.#mucua(mucua_smid) } : undefined;
  }

  /** The bag's galaxia on this mucua, wherever `--galaxia` sends the items. */
  sameGalaxia(smid: string): Galaxia | undefined {
    const here = smidOnThisMucua(smid, this.old.galaxias, this.listed.galaxias);
    return this.listed.galaxias.find((galaxia) => galaxia.smid === here);
  }

  /** Where this mucua keeps a galaxia's rotas. */
  ownPlaceIn(galaxia_smid: string): Place {
    return { galaxia_smid, mucua_smid: this.ownMucua };
  }

  #galaxia(smid: string): string | undefined {
    return this.chosen.galaxia_smid || smidOnThisMucua(smid, this.old.galaxias, this.listed.galaxias);
  }

  #mucua(smid: string): string {
    return (
      this.chosen.mucua_smid || (smidOnThisMucua(smid, this.old.mucuas, this.listed.mucuas) ?? this.ownMucua)
    );
  }
}

function smidOnThisMucua(smid: string, old: Named[], now: Named[]): string | undefined {
  const name = old.find((record) => record.smid === smid)?.name.trim();
  const sameName =
    name === undefined ? undefined : now.find((record) => fold(record.name.trim()) === fold(name));
  return (now.find((record) => record.smid === smid) ?? sameName)?.smid;
}

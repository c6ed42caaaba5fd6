import type { Directory } from '../../../domain/directory.js';
import { refOf, type Saber, type SaberKind } from '../../../domain/saber.js';
import { offlineOnly } from '../../../engine/catalog/offline.js';
import { directoryWithNames, knownDirectory } from '../../../engine/places.js';
import { lookUpToShow } from '../../../features/search/look-up.js';
import { type Load, useLoad } from '../../kit/use-load.js';
import type { ScreenProps } from '../../routes/route.js';

/** The item that the route names. `openItem` hands it over when it is already known. */
export function useItem(kind: SaberKind, { g = '', m = '', id = '' }: ScreenProps['params']): Load<Saber> {
  const ref = refOf({ galaxia_smid: g, mucua_smid: m, smid: id });
  return useLoad('item', (connection) => lookUpToShow(connection, ref, kind), {
    known: (connection) => lookUpToShow(offlineOnly(connection), ref, kind),
  });
}

/** The names of an item's galaxia and mucua. The screen never waits for them. */
export function usePlaceNames(item: Saber): Directory {
  const load = useLoad('places', (connection) => directoryWithNames(connection, item), {
    known: knownDirectory,
  });
  return load.value ?? { galaxias: [], mucuas: [] };
}

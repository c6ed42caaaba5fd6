import { useMemo } from 'react';
import { type Failure, isFailure } from '../../../domain/failure.js';
import type { Layer } from '../../../domain/layer.js';
import { offlineOnly } from '../../../engine/catalog/offline.js';
import type { Connection } from '../../../engine/connection.js';
import { MAP_WAIT_SECONDS, midiasLayer, mucuaLayers } from '../../../features/map/map.js';
import { warningText } from '../../../present/explain.js';
import { mapProblems } from '../../../present/map/describe.js';
import { lacksBraille, type MarkedLayer, markLayers } from '../../../present/map/symbols.js';
import { advise } from '../../kit/advice.js';
import { useApp, useScreen } from '../../kit/context.js';
import { useLoad } from '../../kit/use-load.js';

export interface Layers {
  layers: MarkedLayer[];
  /** A sentence for each thing that is not on the map. */
  problems: string[];
  isLoading: boolean;
  isAscii: boolean;
  reload(): void;
}

/** The mucua's layers come first: on a slow link the midias' would crowd them out. */
export function useLayers(): Layers {
  const isAscii = lacksBraille(useApp().connection.host.env);
  const { words } = useScreen();
  const stored = useLoad('layers', mucuaLayers, {
    known: (connection) => mucuaLayers(offlineOnly(connection)),
  });
  const midias = useLoad('midias', midiasUnlessSlow, {
    known: (connection) => midiasLayer(offlineOnly(connection)),
    isHeld: stored.isLoading,
  });
  const [drawn, lacking] = isFailure(midias.value)
    ? [undefined, midias.value]
    : [midias.value, midias.failure];
  const layers = useMemo(
    () => markLayers([...(stored.value ?? []), ...(drawn ? [drawn] : [])], isAscii),
    [stored.value, drawn, isAscii],
  );
  const missing = [
    ...(stored.failure ? [{ source: 'layers' as const, failure: stored.failure }] : []),
    ...(lacking ? [{ source: 'midias' as const, failure: lacking }] : []),
  ];
  return {
    layers,
    problems: mapProblems({ layers, missing }, words, advise).map((problem) => warningText(problem, words)),
    isLoading: stored.isLoading || midias.isLoading,
    isAscii,
    reload: () => [stored, midias].forEach((load) => load.reload()),
  };
}

/** "Too slow" is kept as the answer, so that coming back to the map does not try the link again. */
function midiasUnlessSlow(connection: Connection): Promise<Layer | Failure> {
  return midiasLayer(connection, { mostSeconds: MAP_WAIT_SECONDS }).catch((error: unknown) => {
    if (isFailure(error, 'catalog_slow')) return error;
    throw error;
  });
}

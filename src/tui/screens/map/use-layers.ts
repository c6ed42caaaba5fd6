import { useMemo } from 'react';
import { mapProblems } from '../../../present/map/describe.js';
import { lacksBraille, type MarkedLayer, markLayers } from '../../../present/map/symbols.js';
import { midiasLayer, mucuaLayers } from '../../../usecases/map.js';
import { useApp, useWords } from '../../kit/context.js';
import { useLoad } from '../../kit/use-load.js';

export interface Layers {
  layers: MarkedLayer[];
  /** A sentence for each thing that is not on the map. */
  problems: string[];
  isLoading: boolean;
  isAscii: boolean;
  reload(): void;
}

/** The two sources load apart: on a slow link the midias' layer can take much longer than the mucua's. */
export function useLayers(): Layers {
  const isAscii = lacksBraille(useApp().connection.host.env);
  const words = useWords();
  const stored = useLoad('layers', mucuaLayers);
  const midias = useLoad('midias', midiasLayer);
  const layers = useMemo(
    () => markLayers([...(stored.value ?? []), ...(midias.value ? [midias.value] : [])], isAscii),
    [stored.value, midias.value, isAscii],
  );
  const missing = [
    ...(stored.failure ? [{ source: 'layers' as const, failure: stored.failure }] : []),
    ...(midias.failure ? [{ source: 'midias' as const, failure: midias.failure }] : []),
  ];
  return {
    layers,
    problems: mapProblems({ layers, missing }, words),
    isLoading: stored.isLoading || midias.isLoading,
    isAscii,
    reload: () => [stored, midias].forEach((load) => load.reload()),
  };
}

import { Box } from 'ink';
import { type ReactNode, useMemo } from 'react';
import { type Failure, isFailure } from '../../../domain/failure.js';
import type { Feature, Position } from '../../../domain/geojson.js';
import { textOf } from '../../../domain/json.js';
import { type Layer, MIDIAS_LAYER } from '../../../domain/layer.js';
import { offlineOnly } from '../../../engine/catalog/offline.js';
import type { Connection } from '../../../engine/connection.js';
import { MAP_WAIT_SECONDS, midiasLayer, mucuaLayers } from '../../../features/map/map.js';
import { detailLines, fit, widthOf, wrap } from '../../../present/columns.js';
import { warningText } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { featureRows, formatPosition, layerName, mapProblems } from '../../../present/map/describe.js';
import { FRAME_CELLS, framedMap } from '../../../present/map/draw.js';
import { loadOutline, type Outline } from '../../../present/map/outline.js';
import { lacksBraille, type MarkedLayer, markLayers } from '../../../present/map/symbols.js';
import {
  anchorOf,
  CELL,
  centerView,
  fitView,
  type MapView,
  panView,
  placer,
  type Point,
  revealFeature,
  unproject,
  zoomView,
} from '../../../present/map/view.js';
import type { Style } from '../../../present/style.js';
import { advise } from '../../kit/advice.js';
import { type Room, useApp, useKept, useKeys, useScreen } from '../../kit/context.js';
import { headingLine, Lines } from '../../kit/lines.js';
import { Loaded } from '../../kit/notice.js';
import { useLoad } from '../../kit/use-load.js';
import { pathOf } from '../../routes/route.js';

const PAN_SHARE = 1 / 3;
const PANS: Record<string, [east: number, south: number]> = {
  left: [-1, 0],
  h: [-1, 0],
  right: [1, 0],
  l: [1, 0],
  up: [0, -1],
  k: [0, -1],
  down: [0, 1],
  j: [0, 1],
};

export function MapScreen(): ReactNode {
  const sources = useLayers();
  const outline = useLoad('outline', loadOutline);
  // Drawing the empty world first would cost a slow link a whole frame.
  const isEarly = sources.isLoading && sources.layers.length === 0;
  return (
    <Loaded load={isEarly ? { ...outline, value: undefined } : outline}>
      {(value) => <Atlas outline={value} sources={sources} />}
    </Loaded>
  );
}

function Atlas({ outline, sources }: { outline: Outline; sources: Layers }): ReactNode {
  const { app, words, t, style } = useScreen();
  const room = useScreen();
  const { layers, isAscii } = sources;
  const [hidden, setHidden] = useKept<string[]>('hidden', []);
  const [moved, setView] = useKept<MapView | null>('view', null);
  const [left, setLeft] = useKept<Point | null>('cursor', null);
  const [step, setStep] = useKept('feature', -1);

  const sidebar = { width: Math.min(30, Math.floor(room.width * 0.3)), height: room.height - 1 };
  const size = useMemo(
    () => ({ columns: room.width - sidebar.width - 1 - FRAME_CELLS, rows: sidebar.height - FRAME_CELLS }),
    [room.width, sidebar.width, sidebar.height],
  );
  const shown = useMemo(() => layers.filter(({ id }) => !hidden.includes(id)), [layers, hidden]);
  const view = useMemo(
    () =>
      moved ??
      fitView(
        shown.flatMap(({ features }) => features),
        size,
      ),
    [moved, shown, size],
  );
  // The cursor is the middle of the map, and stays behind while one steps away from it.
  const center = left ?? view.center;
  const places = useMemo(() => nearestFirst(shown, unproject(center)), [shown, center]);
  const [x, y] = placer(view, size)(center);
  const [column, row] = [Math.floor(x / CELL.width), Math.floor(y / CELL.height)];
  const showsCursor = column >= 0 && row >= 0 && column < size.columns && row < size.rows && step < 0;
  const place = places[step];
  const selected = place?.feature;
  const drawing = useMemo(
    () => framedMap({ outline, layers: shown, view, size, selected, isAscii }, words, style),
    [outline, shown, view, size, selected, isAscii, words, style],
  );

  /** Moves the map, and the cursor to its middle. */
  function show(next: MapView | null, selecting = -1): void {
    setView(next);
    setLeft(null);
    setStep(selecting);
  }

  async function find(): Promise<void> {
    const options = places.map((each) => ({
      label: each.feature.name || t('saber.untitled'),
      note: distanceText(each.metres, words),
      value: each.feature,
    }));
    const found = await app.dialogs.choose(t('map.screen.find'), options);
    if (found) centerOn(found, view);
  }

  function centerOn(feature: Feature, scale: MapView): void {
    const next = centerView(scale, anchorOf(feature));
    // Several places may share the spot.
    show(
      next,
      nearestFirst(shown, unproject(next.center)).findIndex((each) => each.feature === feature),
    );
  }

  const zoom = (levels: number) => () =>
    selected ? centerOn(selected, zoomView(view, levels)) : show(zoomView(view, levels));

  function toggle(id: string | undefined): void {
    if (id === undefined) return;
    setHidden(hidden.includes(id) ? hidden.filter((other) => other !== id) : [...hidden, id]);
    show(view);
  }
  async function chooseLayer(): Promise<void> {
    const options = layers.map((layer) => ({
      label: `[${hidden.includes(layer.id) ? ' ' : layer.mark}] ${layerName(layer, words)}`,
      value: layer.id,
    }));
    toggle(await app.dialogs.choose(t('map.screen.layers'), options));
  }
  const stepBy = (by: number) => () => {
    const next = (Math.max(step, by > 0 ? -1 : 0) + by + places.length) % places.length;
    const feature = places[next]?.feature;
    setStep(next);
    setLeft(center);
    if (feature) setView(revealFeature(view, size, feature));
  };
  function pan(key: string): void {
    const [east = 0, south = 0] = PANS[key] ?? [];
    show(panView(view, size, east * PAN_SHARE, south * PAN_SHARE));
  }
  function open({ layer, feature }: NearPlace): unknown {
    const ref = layer.id === MIDIAS_LAYER ? textOf(feature.properties.ref) : undefined;
    if (ref) return app.navigation.go(pathOf('midia', ...ref.split('/')));
    return app.dialogs.show(layerName(layer, words), (width) =>
      detailLines(featureRows(feature, layer, words), width, style),
    );
  }

  useKeys([
    {
      keys: ['enter'],
      label: t('key.details'),
      hint: true,
      when: places.length > 0,
      run: () => open(place ?? (places[0] as NearPlace)),
    },
    { keys: ['/'], label: t('key.search'), hint: true, when: places.length > 0, run: find },
    {
      keys: ['n', 'space'],
      label: t('key.places'),
      shown: 'n p',
      hint: true,
      when: places.length > 0,
      run: stepBy(1),
    },
    { keys: ['p'], when: places.length > 0, run: stepBy(-1) },
    {
      keys: ['+', '='],
      label: t('key.zoom'),
      shown: '+ -',
      hint: true,
      run: zoom(1),
    },
    { keys: ['-'], run: zoom(-1) },
    {
      keys: Object.keys(PANS),
      label: t('key.move'),
      shown: '←↑↓→',
      hint: true,
      run: ({ name }) => pan(name),
    },
    { keys: ['f'], label: t('key.fit'), hint: true, run: () => show(null) },
    {
      keys: Array.from({ length: LAYERS_WITH_A_KEY }, (_, index) => String(index + 1)),
      label: t('key.layer'),
      shown: '1–9',
      run: ({ name }) => toggle(layers[Number(name) - 1]?.id),
    },
    { keys: ['c'], label: t('key.layers'), when: layers.length > 0, run: chooseLayer },
    { keys: ['r'], label: t('key.reload'), run: sources.reload },
  ]);

  const caption = selected
    ? headingLine(
        selected.name || t('saber.untitled'),
        `${formatPosition(anchorOf(selected), words)} · ${step + 1}/${places.length}`,
        room.width,
        style,
      )
    : style.dim(t('map.screen.places', { count: places.length }));
  return (
    <>
      <Box flexShrink={0}>
        <Box width={sidebar.width + 1} flexShrink={0}>
          <Lines
            lines={sidebarLines({ ...sources, hidden, places, step }, sidebar, words, style)}
            height={sidebar.height}
          />
        </Box>
        <Lines lines={drawing} />
        {showsCursor && (
          <Box position="absolute" marginLeft={sidebar.width + 2 + column} marginTop={1 + row}>
            <Lines lines={[style.inverse('+')]} />
          </Box>
        )}
      </Box>
      <Lines lines={[caption]} />
    </>
  );
}

interface Layers {
  layers: MarkedLayer[];
  /** A sentence for each thing that is not on the map. */
  problems: string[];
  isLoading: boolean;
  isAscii: boolean;
  reload(): void;
}

/** The mucua's layers come first: on a slow link the midias' would crowd them out. */
function useLayers(): Layers {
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

const LAYERS_WITH_A_KEY = 9;

interface Sidebar {
  layers: MarkedLayer[];
  hidden: string[];
  problems: string[];
  isLoading: boolean;
  places: NearPlace[];
  /** The selected place, or -1. */
  step: number;
}

/** The layers with their switches, whatever could not be drawn, then the places near the cursor. */
function sidebarLines(
  { layers, hidden, problems, isLoading, places, step }: Sidebar,
  { width, height }: Room,
  words: Words,
  style: Style,
): string[] {
  const { t, format } = words;
  const switches = layers
    .slice(0, Math.min(LAYERS_WITH_A_KEY, Math.floor(height / 3)))
    .map((layer, index) => {
      const count = layer.geojson ? format.number(layer.features.length) : '✗';
      const label = `${fit(layerName(layer, words), width - 7 - widthOf(count))} `;
      return hidden.includes(layer.id)
        ? style.dim(`${index + 1} [ ] ${label}${count}`)
        : `${style.dim(`${index + 1} [`)}${style[layer.colour](layer.mark)}${style.dim(']')} ${label}${style.dim(count)}`;
    });
  const more = layers.length - switches.length;
  const top = [
    style.bold(t('map.screen.layers')),
    ...switches,
    ...(more > 0 ? [style.dim(fit(t('map.screen.more', { more }), width))] : []),
    ...(isLoading ? [style.dim(t('screen.loading'))] : []),
    ...problems.flatMap((problem) => ['', ...wrap(problem, width).map(style.dim)]),
  ];
  const rows = height - top.length - 2;
  if (rows < 1 || places.length === 0) return top;
  const start = Math.floor(Math.max(0, step) / rows) * rows;
  const near = places.slice(start, start + rows).map(({ layer, feature, metres }, offset) => {
    const far = distanceText(metres, words);
    const name = fit(feature.name || t('saber.untitled'), width - 3 - widthOf(far));
    return start + offset === step
      ? style.inverse(`▸ ${name} ${far}`)
      : `${style[layer.colour](layer.mark)} ${name} ${style.dim(far)}`;
  });
  return [...top, '', style.bold(fit(t('map.screen.near'), width)), ...near];
}

const EARTH_RADIUS_METRES = 6_371_000;

interface NearPlace {
  layer: MarkedLayer;
  feature: Feature;
  metres: number;
}

function nearestFirst(layers: MarkedLayer[], cursor: Position): NearPlace[] {
  return layers
    .flatMap((layer) =>
      layer.features.map((feature) => ({ layer, feature, metres: distance(cursor, anchorOf(feature)) })),
    )
    .sort((first, second) => first.metres - second.metres);
}

function distanceText(metres: number, { format }: Words): string {
  if (metres < 1000) return `${Math.round(metres)} m`;
  return `${format.number(metres < 10_000 ? metres / 1000 : Math.round(metres / 1000))} km`;
}

/** Along the globe, by the haversine formula. */
function distance([east, north]: Position, [otherEast, otherNorth]: Position): number {
  const radians = (degrees: number): number => (degrees * Math.PI) / 180;
  const haversine = (degrees: number): number => Math.sin(radians(degrees) / 2) ** 2;
  const across = Math.cos(radians(north)) * Math.cos(radians(otherNorth)) * haversine(otherEast - east);
  return 2 * EARTH_RADIUS_METRES * Math.asin(Math.sqrt(Math.min(1, haversine(otherNorth - north) + across)));
}

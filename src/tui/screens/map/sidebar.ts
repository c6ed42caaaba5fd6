import { fit, widthOf, wrap } from '../../../present/columns.js';
import type { Words } from '../../../present/i18n.js';
import { layerName } from '../../../present/map/describe.js';
import type { MarkedLayer } from '../../../present/map/symbols.js';
import type { Style } from '../../../present/style.js';
import type { Room } from '../../kit/context.js';
import { distanceText, type NearPlace } from './nearby.js';

export const LAYERS_WITH_A_KEY = 9;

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
export function sidebarLines(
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

import { fit, widthOf, wrap } from '../../../present/columns.js';
import type { Words } from '../../../present/i18n.js';
import { layerName } from '../../../present/map/describe.js';
import type { MarkedLayer } from '../../../present/map/symbols.js';
import type { Style } from '../../../present/style.js';
import type { Room } from '../../kit/context.js';

export const LAYERS_WITH_A_KEY = 9;

interface Sidebar {
  layers: MarkedLayer[];
  hidden: string[];
  problems: string[];
  isLoading: boolean;
}

/** The layers with their switches, then whatever could not be drawn. */
export function sidebarLines(
  { layers, hidden, problems, isLoading }: Sidebar,
  { width, height }: Room,
  words: Words,
  style: Style,
): string[] {
  const { t, format } = words;
  const switches = layers.slice(0, Math.min(LAYERS_WITH_A_KEY, height - 2)).map((layer, index) => {
    const count = layer.geojson ? format.number(layer.features.length) : '✗';
    const label = `${fit(layerName(layer, words), width - 7 - widthOf(count))} `;
    return hidden.includes(layer.id)
      ? style.dim(`${index + 1} [ ] ${label}${count}`)
      : `${style.dim(`${index + 1} [`)}${style[layer.colour](layer.mark)}${style.dim(']')} ${label}${style.dim(count)}`;
  });
  const more = layers.length - switches.length;
  return [
    style.bold(t('map.screen.layers')),
    ...switches,
    ...(more > 0 ? [style.dim(fit(t('map.screen.more', { more }), width))] : []),
    ...(isLoading ? [style.dim(t('screen.loading'))] : []),
    ...problems.flatMap((problem) => ['', ...wrap(problem, width).map(style.dim)]),
  ];
}

import type { Mucua } from '../mucua.js';
import { seededItem } from './archive.js';
import { picture, sound } from './media.js';

const STORY = '# Notícias do porto\n\nEste texto fictício veio da mucua vizinha, por uma rota.\n';

/** What the neighbouring mucua holds, and a sync over a rota brings. */
export function seedNeighbour(mucua: Mucua): void {
  const galaxias = mucua.db.all('galaxias');
  const holdings = [
    { title: 'Barcos no porto', galaxia: 0, type: 'imagem', file: 'barcos.jpg', bytes: picture(101) },
    { title: 'Canto dos remadores', galaxia: 0, type: 'audio', file: 'remadores.wav', bytes: sound(102) },
    { title: 'Notícias do porto', galaxia: 0, file: 'texto.md', bytes: Buffer.from(STORY) },
    { title: 'Ladainha da maré', galaxia: 1, type: 'audio', file: 'ladainha.wav', bytes: sound(103) },
  ];
  holdings.forEach(({ title, galaxia, type, file, bytes }, index) => {
    mucua.db.put('neighbour', {
      ...seededItem(mucua, title, 100 + index),
      application: type ? 'acervo' : 'blog',
      type,
      tags: ['vizinhança'],
      description: 'Registro fictício da mucua vizinha.',
      galaxia_smid: galaxias[galaxia]?.smid ?? '',
      mucua_smid: mucua.db.all('mucuas')[1]?.smid ?? '',
      content: [mucua.keepBytes(file, bytes)],
    });
  });
}

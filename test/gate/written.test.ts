import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isOrderToHide, isOrderToHideFolder, saysNotToShow } from '../../src/domain/orders.js';
import { isPersonalName } from '../../src/domain/personal.js';
import { hasTypedPosition } from '../../src/domain/typed-position.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { big, bytes, jpeg, xmp, xmpList } from '../support/tagged-files.js';
import { zipOf } from '../support/workbooks.js';

const lines = (text) => text.trim().split(/\s*[|\n]\s*/);
const expectOnly = (test, yes, no) => expect([...lines(yes), ...lines(no)].filter(test)).toEqual(lines(yes));

test('only words that give an order mark a name or a tag', () => {
  expectOnly(
    isOrderToHide,
    `privado | Fotos privadas | ritual - NAO PUBLICAR | NãoPublicar | naopublicar | do_not_publish | confidenciais
    NÃO MOSTRAR | sigiloso | proibido mostrar | Só para a família | Particular | USO INTERNO | só iniciados
    não é pra postar | Não pode sair daqui | sem autorização | Pasta trancada | roda (não compartilhar)
    ninguém pode ver | nao botar na internet | ponto secreto | senhas | fotos restritas | não podem ser divulgadas
    no compartir | solo para la familia | non condividere | da non pubblicare | family only | not for publication
    só da família | solo della famiglia | reza de cura SEGREDO | reza (segredo) | PARTICULAR reza 2 | ata_restrita`,
    `O segredo do tambor | propriedade privada | não privado | privatização | publicar | interno | aula particular
    O jardim secreto | amigo secreto 2019 | Tambores no show | foto no post | texto não publicado | Segredos da mata
    não posso ficar | família reunida | sol | nós mostramos | jogo proibido | O segredo | canto em segredo | O SEGREDO DO TAMBOR`,
  );
  expectOnly(isOrderToHideFolder, 'segredo do terreiro | privado', 'O segredo do tambor | festa');
});

test('in free text, only a prohibition, a label alone or a stamp counts', () => {
  expectOnly(
    saysNotToShow,
    `Favor não divulgar esta foto | não mostrar pra ninguém | As fotos desta pasta não podem ser publicadas.
    Reza. Confidencial. | Ata CONFIDENCIAL da reunião | A família não autorizou a divulgação | Please do not share
    O que está nesta pasta fica só entre nós | Gente de fora não pode ver | só os mais velhos podem ver
    não é pra gente de fora | Manter em sigilo | ninguém de fora pode ouvir`,
    `A festa foi numa área privada | Proibida a reprodução sem autorização | Banda no show de 2019
    The paper did not publish it | Só para a família que chegou cedo houve bolo | O segredo do tambor
    Ele não pode ver o mar daqui | Todos podem ver | A amizade entre nós ficou`,
  );
});

test('a personal paper is known by its name', () => {
  expectOnly(
    isPersonalName,
    'RG da vó | rg_frente | cpf2 | Título de eleitor | Documentos pessoais | Pessoal',
    'a8rg4x | Rg35kq | órgão | O pessoal da roda | carteira de couro',
  );
});

test('finds typed coordinates, and takes no other numbers for them', () => {
  expectOnly(
    hasTypedPosition,
    `Gruta em -13.77123, -47.45678 | -13,77123; -47,45678 | 2.8235,-60.6758 | lat: -13.7712 long: -47.4567
    13°46'16"S 47°27'24"W | 13º46'16,4" S e 47º27'24,4" O | S 13°46.274' W 47°27.407' | GPS 41.9028, 12.4964
    https://maps.google.com/?q=-13.771,-47.456 | https://maps.app.goo.gl/abc | 13.7712 S, 47.4567 W`,
    `R$ 1.200,00, 3.400,00 | 1.2345 2.3456 | 2019-04-03 10:00 | (11) 98765-4321 | 12.345.678/0001-90 | 30° e 45°
    https://maps.google.com/ | 0.1234-0.5678 | ISBN 978-85.1234, 12`,
  );
  const degrees = (limit) => fc.double({ min: 0.1, max: limit, noNaN: true });
  fc.assert(
    fc.property(degrees(89), degrees(179), fc.integer({ min: 4, max: 9 }), (south, west, places) =>
      hasTypedPosition(`em ${(-south).toFixed(places)}, ${(-west).toFixed(places)}.`),
    ),
    { seed: 1 },
  );
});

test('captions, comments, documents and notices hide what they speak of', async () => {
  const captioned = (text, pixels) => jpeg({ xmp: xmp(xmpList('dc:description', text)), pixels });
  const comment = Buffer.from('-13.77123, -47.45678');
  const docx = (text) =>
    zipOf({
      '[Content_Types].xml': `<?xml version="1.0"?><Types>${'<a href="part"/>'.repeat(500)}</Types>`,
      'word/document.xml': `<?xml version="1.0"?><w:document><w:p>${text}</w:p></w:document>`,
    });
  const files = {
    'd/aviso.jpg': captioned('Favor não divulgar', 21),
    'd/gruta.jpg': captioned('Gruta em -13.77123, -47.45678', 22),
    'd/comentada.jpg': bytes('\xff\xd8\xff\xfe', big(2, comment.length + 2), comment, jpeg().subarray(2)),
    'd/roda.jpg': captioned('Tambores no show', 23),
    'd/ata.docx': docx('Esta ata não pode ser divulgada'),
    'd/convite.docx': docx('Venha à festa'),
    'd/chegar.txt': 'https://maps.google.com/?q=-13.77123,-47.45678',
    'd/livro.txt': `${'Era uma vez. '.repeat(200)}Ele resolveu não mostrar o mapa.`,
    'd/contatos.vcf': 'BEGIN:VCARD',
    'd/socios.csv': 'nome;telefone\nRosa;13 99999-0000',
    'd/fichas.csv': 'Rosa;111.444.777-35',
    'd/colheita.csv': 'ano;sacas\n2019;111',
    'd/termo.txt': 'Eu, Rosa, CPF 11144477735, declaro',
    'd/estatuto.txt': 'Associação, CNPJ 12.345.678/0001-90',
    'd/WhatsApp/Media/WhatsApp Images/IMG-20180312-WA0003.dat': 'chat',
    'd/festa/IMG-20180312-WA0004.dat': 'chosen',
    'd/lista.csv': 'Arquivo;Pode mostrar?\nREC005;não\nREC006.dat;sim',
    'd/REC005.dat': 'reza',
    'd/REC006.dat': 'jongo',
    'd/legendas.txt':
      'DSC046 - o velório, não é pra mostrar\nDSC047 - a farinha\ncasa velha.mp3\nnão publicar',
    'd/fichas.docx': docx('IMG_11</w:p><w:p>Roda</w:p><w:p>IMG_12</w:p><w:p>Reza. Não divulgar'),
    'd/RG da vó frente.dat': 'scan',
    'd/Pessoais/carta.dat': 'letter',
    ...Object.fromEntries(
      ['DSC046', 'DSC047', 'casa velha', 'IMG_11', 'IMG_12'].map((name) => [`d/${name}.mp3`, name]),
    ),
    'd/a/LEIA-ME.txt': 'As fotos desta pasta não podem ser publicadas.',
    'd/a/x/1.dat': 'one',
    'd/b/LEIA-ME.txt': 'Fotos da festa.',
    'd/b/2.dat': 'two',
    'd/c/NÃO PUBLICAR.txt': '',
    'd/c/3.dat': 'three',
  };
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana', files });
  const { json, stderr } = await bbx('upload d --json');
  const { results } = json;
  expect(stderr).toContain('1 notice makes all of its folder private: d/a/LEIA-ME.txt');
  const sent = results.filter(({ result }) => result === 'uploaded');
  expect(
    Object.fromEntries(sent.map(({ path, why_private }) => [path.slice(2), why_private.join()])),
  ).toEqual({
    'aviso.jpg': 'text',
    'gruta.jpg': 'coordinates',
    'comentada.jpg': 'coordinates',
    'roda.jpg': '',
    'ata.docx': 'text',
    'convite.docx': '',
    'chegar.txt': 'coordinates',
    'livro.txt': '',
    'contatos.vcf': 'personal',
    'legendas.txt': 'note,text',
    'fichas.docx': 'note,text',
    'RG da vó frente.dat': 'personal',
    'Pessoais/carta.dat': 'personal',
    'DSC046.mp3': 'note',
    'DSC047.mp3': '',
    'casa velha.mp3': 'note',
    'IMG_11.mp3': '',
    'IMG_12.mp3': 'note',
    'socios.csv': 'personal',
    'fichas.csv': 'personal',
    'colheita.csv': '',
    'termo.txt': 'personal',
    'estatuto.txt': '',
    'WhatsApp/Media/WhatsApp Images/IMG-20180312-WA0003.dat': 'personal',
    'festa/IMG-20180312-WA0004.dat': '',
    'lista.csv': 'describes',
    'REC005.dat': 'sheet',
    'REC006.dat': '',
    'a/LEIA-ME.txt': 'notice,text',
    'a/x/1.dat': 'notice',
    'b/LEIA-ME.txt': '',
    'b/2.dat': '',
    'c/3.dat': 'notice',
  });

  const other = newUser({ mucua: await startMucua(), as: 'ana', files });
  const [{ ref }] = (await other('upload d/roda.jpg --json')).json.results;
  for (const path of ['d/aviso.jpg', 'd/chegar.txt', 'd/a/x/1.dat'])
    expect((await other(`midia attach ${ref} ${path}`)).code, path).toBe(1);
});

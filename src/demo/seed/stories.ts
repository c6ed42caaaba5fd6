/** The practice archive's content. All of it is invented. */
export interface Theme {
  tags: string[];
  location?: string;
  /** A picture, a sound, a film, a document, then another picture and another sound. */
  titles: [string, string, string, string, string, string];
}

// prettier-ignore
export const THEMES: Theme[] = [
  { tags: ['jongo', 'tambor'], location: '-22.5,-44.1', titles: ['Roda de jongo no terreiro', 'Ponto de jongo para abrir a roda', 'Jongo até o sol nascer', 'Caderno de pontos de jongo', 'Tambores ao pé da fogueira', 'Toque do tambor grande'] },
  { tags: ['farinhada', 'roça'], location: '-12.7,-39.1', titles: ['Casa de farinha de manhã', 'Cantiga de raspar mandioca', 'Um dia de farinhada', 'Receita de beiju', 'Roça de mandioca', 'Conversa ao redor do forno'] },
  { tags: ['sementes', 'roça'], location: '-24.5,-48.3', titles: ['Feira de troca de sementes', 'Como guardar o milho crioulo', 'Plantio na lua nova', 'Lista das sementes guardadas', 'Paiol cheio', 'Canto da colheita'] },
  { tags: ['rio', 'memória'], location: '-1.8,-55.9', titles: ['Canoas na beira do rio', 'História da grande cheia', 'Travessia de madrugada', 'Nomes dos peixes do rio', 'Porto ao entardecer', 'Canção de remar'] },
  { tags: ['capoeira', 'música'], titles: ['Roda de capoeira na praça', 'Ladainha de abertura', 'Treino das crianças', 'Como armar um berimbau', 'Berimbaus pintados', 'Toque de berimbau'] },
  { tags: ['mutirão'], location: '-13.6,-47.4', titles: ['Mutirão da casa de barro', 'Canto de barrear parede', 'Cobrindo o telhado de palha', 'Ata do mutirão de março', 'Almoço do mutirão', 'Música para carregar pedra'] },
  { tags: ['festa', 'música'], location: '-2.4,-44.4', titles: ['Mastro da festa de junho', 'Alvorada com caixas e pífanos', 'Cortejo pela estrada velha', 'Programa da festa', 'Bandeirinhas no pátio', 'Coco de despedida'] },
  { tags: ['ervas', 'memória'], titles: ['Quintal de ervas', 'Conversa sobre chás', 'Passeio pela mata', 'Caderno das folhas', 'Secagem das ervas', 'Cantiga de ninar'] },
  { tags: ['escola', 'memória'], location: '-8.1,-38.7', titles: ['Aula debaixo do baobá', 'Crianças contam histórias', 'Teatro de fim de ano', 'Jornal da escola', 'Mapa desenhado pela turma', 'Canção de roda do recreio'] },
  { tags: ['artesanato'], titles: ['Cestos de cipó', 'Prosa de quem trança', 'Do barro à panela', 'Desenhos de trançado', 'Panelas no terreiro', 'Som do tear'] },
  { tags: ['rádio', 'tecnologia'], location: '-30.1,-51.1', titles: ['Antena no alto do morro', 'Vinheta da rádio', 'Montando a mucua', 'Diário da rede local', 'Oficina de computadores', 'Programa de domingo'] },
  { tags: ['baobá', 'memória'], location: '-15.9,-50.1', titles: ['O baobá ao amanhecer', 'Lenda da árvore de ponta-cabeça', 'Plantando uma muda de baobá', 'Medidas do baobá, ano a ano', 'Sombra do meio-dia', 'Passarinhos no baobá'] },
];

export const ARTICLES = [
  {
    title: 'Como se faz farinha',
    description: 'Da roça ao forno, em cinco passos.',
    tags: ['farinhada', 'roça'],
    text: `Este relato é **inventado**, como tudo na mucua de treino.

## Os passos

1. Arrancar a mandioca de manhã cedo.
2. Raspar e lavar as raízes.
3. Ralar e *prensar* a massa.
4. Peneirar.
5. Torrar no forno, sem parar de mexer.

> Farinha boa se conhece pelo barulho que faz no forno.

| Farinha | Tempo de forno |
| --- | --- |
| Fina | 40 minutos |
| Grossa | 1 hora |
`,
  },
  {
    title: 'A roda de jongo de sábado',
    description: 'Uma noite de tambor, contada por quem ficou até o fim.',
    tags: ['jongo', 'tambor'],
    text: `A fogueira foi acesa às sete, para esquentar o couro dos tambores. Quando o primeiro ponto foi lançado, a roda já estava formada e ninguém mais olhou o relógio.

Na próxima, traga:

- lenha seca;
- um prato para dividir;
- um ponto novo.

Esta noite nunca aconteceu: o texto só existe para você treinar.
`,
  },
  {
    title: 'Bem-vindo à mucua de treino',
    description: 'O que dá para experimentar aqui.',
    tags: ['tecnologia'],
    text: `Esta mucua roda no seu computador e **todo o acervo dela é fictício**. Envie, edite e apague à vontade.

## Para ensaiar uma importação

\`\`\`
bbx --demo upload minha-pasta --dry-run
\`\`\`

Para recomeçar do zero, rode \`bbx demo --reset\`. Ela não é um servidor de produção: não guarde aqui nada que importe.
`,
  },
];

import { type Application, itemOf } from '../items.js';
import type { Route } from '../route.js';

function whereisRoute(application: Application, noun: string): Route {
  return {
    name: `whereis_${noun}`,
    call: `GET /{g}/{m}/${application}/${noun}/{id}/whereis`,
    answer(asked) {
      const item = itemOf(asked, application);
      const mucuas = asked.mucua.db.all('mucuas');
      const [home, neighbour] = mucuas;
      const isFromHome = item.mucua_smid === home?.smid;
      const origin = isFromHome ? neighbour : mucuas.find(({ smid }) => smid === item.mucua_smid);
      const holders = [item.is_local && home, (!item.is_local || !isFromHome) && origin];
      const whereis = holders.flatMap((holder) =>
        holder ? { description: holder.name, uuid: holder.smid, here: holder === home } : [],
      );
      return item.content.map(({ path }) => ({ file: path, whereis }));
    },
  };
}

export const adminRoutes: Route[] = [whereisRoute('acervo', 'midia'), whereisRoute('blog', 'artigo')];

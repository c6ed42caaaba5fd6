import { htmlPage } from '../front-door.js';
import { found, Refusal, requiredText, type Route } from '../route.js';
import { tokenFor } from '../tokens.js';

export const sessionRoutes: Route[] = [
  {
    name: 'login',
    call: 'POST /token',
    takes: { form: ['username', 'password'] },
    answer({ mucua, body }) {
      const username = requiredText(body, 'username');
      if (mucua.db.get('secrets', username)?.password !== requiredText(body, 'password')) {
        throw new Refusal(401, 'Incorrect username or password');
      }
      return tokenFor(mucua, username);
    },
  },
  {
    name: 'refresh_token',
    call: 'GET /refresh_token',
    needs: 'member',
    answer: ({ mucua, user }) => tokenFor(mucua, found(user).username),
  },
  { name: 'logged', call: 'GET /mocambola/logged', needs: 'member', answer: ({ user }) => user },
  {
    name: 'permissions',
    call: 'GET /mocambola/permissions',
    needs: 'member',
    answer: ({ user }) => user?.roles,
  },
  {
    name: 'login_nextcloud',
    call: 'GET /login/nextcloud',
    answer: ({ mucua }) => htmlPage(200, `access_token: ${tokenFor(mucua, 'ana').access_token}`),
  },
];

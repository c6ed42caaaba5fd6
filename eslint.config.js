import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** What each folder of src may import. */
const layers = {
  domain: [],
  sdk: ['domain'],
  store: ['domain'],
  files: ['domain'],
  usecases: ['domain', 'sdk', 'store', 'files'],
  present: ['domain', 'sdk', 'store', 'files', 'usecases'],
  cli: ['domain', 'sdk', 'store', 'files', 'usecases', 'present'],
  tui: ['domain', 'sdk', 'store', 'files', 'usecases', 'present'],
  demo: [],
};

/** Libraries that belong to one folder. */
const owners = { undici: 'sdk', conf: 'store', commander: 'cli', ink: 'tui', react: 'tui', hono: 'demo' };

const importDirections = Object.entries(layers).map(([layer, allowed]) => {
  const forbidden = Object.keys(layers).filter((other) => other !== layer && !allowed.includes(other));
  const foreign = Object.keys(owners).filter((library) => owners[library] !== layer);
  const patterns = [
    { regex: `^(\\.\\./)+(${forbidden.join('|')})/`, message: 'See "Layers" in docs/architecture.md.' },
    { regex: `^(${foreign.join('|')})(/|$)`, message: 'This library belongs to another layer.' },
  ];
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
});

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ['**/*.js'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['src/**', 'bench/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/no-unsafe-argument': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/no-unsafe-return': 'error',
      eqeqeq: 'error',
    },
  },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  { files: ['src/**'], rules: { 'no-console': 'error' } },
  {
    files: ['src/tui/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  importDirections,
);

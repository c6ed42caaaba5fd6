import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** What each folder of src may import. */
const layers = {
  domain: [],
  sdk: ['domain'],
  store: ['domain', 'files'],
  files: ['domain'],
  engine: ['domain', 'sdk', 'store', 'files'],
  features: ['domain', 'sdk', 'store', 'files', 'engine'],
  present: ['domain', 'store', 'files', 'engine', 'features'],
  cli: ['domain', 'store', 'files', 'engine', 'features', 'present'],
  tui: ['domain', 'store', 'files', 'engine', 'features', 'present'],
  demo: [],
};

/** Libraries that belong to one folder. */
const owners = { undici: 'sdk', conf: 'store', commander: 'cli', ink: 'tui', hono: 'demo' };

function importRules(layer) {
  const forbidden = Object.keys(layers).filter((other) => other !== layer && !layers[layer].includes(other));
  const foreign = Object.keys(owners).filter((library) => owners[library] !== layer);
  const patterns = [
    { regex: `^(\\.\\./)+(${forbidden.join('|')})/`, message: 'See "Layers" in docs/architecture.md.' },
    { regex: `^(${foreign.join('|')})(/|$)`, message: 'This library belongs to another layer.' },
  ];
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['dist', 'coverage'] },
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
  Object.keys(layers).map(importRules),
  {
    files: ['src/{cli,tui,present}/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            ':matches(MemberExpression[property.name=client], ObjectPattern > Property[key.name=client])',
          message: 'Front ends call features, never the SDK.',
        },
      ],
    },
  },
  {
    files: ['src/**'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts', '.tsx'],
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts', '.tsx'] },
      'import-x/resolver-next': [createNodeResolver({ extensionAlias: { '.js': ['.ts', '.tsx', '.js'] } })],
    },
    // The screens' route table loads each screen lazily, and the screens read the table.
    rules: {
      'import-x/no-cycle': ['error', { ignoreExternal: true, allowUnsafeDynamicCyclicDependency: true }],
    },
  },
);

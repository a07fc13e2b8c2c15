// The import rules of docs/architecture.md, as an ESLint rule.
import { isBuiltin } from 'node:module'
import { posix, relative, sep } from 'node:path'

const BASE = ['electron/files', 'electron/process']
const HOST = ['electron/service', 'electron/web', 'electron/runtime', ...BASE]

/** What each folder may import besides itself and `shared`. The first match counts. @type {Record<string, string[]>} */
const MAY_IMPORT = {
  shared: [],
  renderer: [],
  'electron/preload': ['electron/gpu/calls', 'electron/gpu/serve'],
  'electron/main': [...HOST, 'electron/gpu/chromium'],
  'electron/cli': HOST,
  'electron/web': [],
  'electron/service': [
    'electron/store',
    'electron/datasets',
    'electron/exchange',
    'electron/runtime',
    'electron/trainer/describe',
    ...BASE,
  ],
  'electron/store': ['electron/files', 'electron/runtime/places'],
  'electron/runtime': ['package.json', ...BASE],
  'electron/datasets/alignment': ['electron/datasets', 'electron/trainer/kernels', ...BASE],
  'electron/datasets': BASE,
  'electron/exchange': ['electron/datasets', ...BASE],
  'electron/trainer': ['electron/datasets', 'electron/gpu', 'electron/runtime/kernels', 'types', ...BASE],
  'electron/gpu': ['electron/process'],
  'electron/files': [],
  'electron/process': ['electron/files'],
  build: ['electron'],
}

/** Packages and files that only some folders may import. @type {Record<string, string[]>} */
const ONLY_FOR = {
  'package:electron': ['electron/main', 'electron/preload'],
  'package:@tensorflow': ['electron/trainer'],
  'package:webgpu': ['electron/gpu'],
  'package:sucrase': ['electron/trainer/own'],
  'package:onnxruntime-web': ['electron/trainer'],
  'package:better-sqlite3': ['electron/store'],
  'package:vue': ['renderer'],
  'package:chart.js': ['renderer'],
  'package:node': ['electron', 'build'],
  'electron/trainer/engine/binding': ['electron/trainer/engine'],
}

/** @param {string} path @param {string} folder */
const isIn = (path, folder) => path === folder || path.startsWith(`${folder}/`)

/** @param {string} file @param {string} specifier @returns {string | undefined} why it may not be imported */
export function objectionTo(file, specifier) {
  let target = `package:${isBuiltin(specifier) ? 'node' : specifier}`
  if (specifier.startsWith('.')) target = posix.join(posix.dirname(file), specifier)
  if (specifier.startsWith('#')) target = specifier.slice(1)

  const allowed = Object.entries(ONLY_FOR).find(([guarded]) => isIn(target, guarded))?.[1]
  if (allowed && !allowed.some((folder) => isIn(file, folder))) {
    return `Only ${allowed.join(' and ')} may import ${specifier}.`
  }
  if (target.startsWith('package:')) return undefined

  const home = Object.keys(MAY_IMPORT).find((folder) => isIn(file, folder))
  if (!home) return `Give the folder of ${file} a line in build/lint/boundaries.mjs.`
  return [home, 'shared', ...MAY_IMPORT[home]].some((folder) => isIn(target, folder))
    ? undefined
    : `${home} may not import ${target}.`
}

/** @type {import('eslint').Rule.RuleModule} */
export const boundaries = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const file = relative(context.cwd, context.filename).replaceAll(sep, '/')
    /** @param {import('estree').Node & { source?: import('estree').Expression | null }} node */
    const check = ({ source }) => {
      const message = source?.type === 'Literal' && objectionTo(file, String(source.value))
      if (message) context.report({ node: source, message })
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    }
  },
}

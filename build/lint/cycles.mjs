// No import cycles. The usual plugins pass over imports of types, which tie two files together just as much.
import { readFileSync, statSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import ts from 'typescript'
import { parse } from 'vue/compiler-sfc'

const ENDINGS = ['.ts', '', '/index.ts']

/** @param {string} root @param {string} file @param {string} specifier @returns {string | undefined} unless a package */
function resolveImport(root, file, specifier) {
  if (!/^[.#]/.test(specifier)) return undefined
  const stem = specifier.startsWith('#') ? join(root, specifier.slice(1)) : join(dirname(file), specifier)
  return ENDINGS.map((ending) => stem + ending).find((path) => {
    const isThere = statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory()
    return isThere && statSync(path, { throwIfNoEntry: false })?.isFile()
  })
}

/** @param {string} file @param {string} text @returns {{ text: string, offset: number }[]} */
function scriptsOf(file, text) {
  if (!file.endsWith('.vue')) return [{ text, offset: 0 }]
  const { script, scriptSetup } = parse(text, { sourceMap: false }).descriptor
  return [script, scriptSetup].flatMap((block) =>
    block ? { text: block.content, offset: block.loc.start.offset } : [],
  )
}

/** @param {string} root @param {string} file @param {string} text @returns {{ target: string, offset: number }[]} */
function importsIn(root, file, text) {
  return scriptsOf(file, text).flatMap((script) =>
    ts.preProcessFile(script.text).importedFiles.flatMap(({ fileName, pos }) => {
      const target = resolveImport(root, file, fileName)
      return target ? { target, offset: script.offset + pos } : []
    }),
  )
}

/** By the time of a file's last change too, since an editor keeps ESLint running. @type {Map<string, { changed?: number, targets: string[] }>} */
const known = new Map()

/** @param {string} root @param {string} file @returns {string[]} */
function targetsOf(root, file) {
  const changed = statSync(file, { throwIfNoEntry: false })?.mtimeMs
  if (changed === undefined) return []
  const kept = known.get(file)
  if (kept?.changed === changed) return kept.targets
  const targets = importsIn(root, file, readFileSync(file, 'utf8')).map(({ target }) => target)
  known.set(file, { changed, targets })
  return targets
}

/**
 * The shortest chain of imports from `start` to `goal`.
 * @param {string} root @param {string} start @param {string} goal
 * @param {Set<string>} deadEnds files known not to lead to the goal, to which this adds
 * @returns {string[] | undefined}
 */
function chainOfImports(root, start, goal, deadEnds) {
  const chains = new Map([[start, [start]]])
  for (const [file, chain] of chains) {
    if (file === goal) return chain
    for (const target of targetsOf(root, file)) {
      if (!chains.has(target) && !deadEnds.has(target)) chains.set(target, [...chain, target])
    }
  }
  for (const file of chains.keys()) deadEnds.add(file)
  return undefined
}

/** @type {import('eslint').Rule.RuleModule} */
export const cycles = {
  meta: { type: 'problem', schema: [] },
  create: (context) => ({
    Program() {
      const { cwd, filename, sourceCode } = context
      const deadEnds = new Set()
      for (const { target, offset } of importsIn(cwd, filename, sourceCode.text)) {
        const chain = chainOfImports(cwd, target, filename, deadEnds)
        if (!chain) continue
        const names = [filename, ...chain].map((file) => relative(cwd, file).replaceAll(sep, '/'))
        context.report({ loc: sourceCode.getLocFromIndex(offset), message: `Import cycle: ${names.join(' -> ')}` })
      }
    },
  }),
}

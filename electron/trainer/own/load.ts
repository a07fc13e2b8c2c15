// Runs the user's own file. Only a trainer process may import this.
import { createRequire, isBuiltin } from 'node:module'
import { compileFunction } from 'node:vm'
import { CODE_PARTS, untrustedMessage, type CodeFile } from '#shared/runs/code'
import { InputError, messageOf } from '#shared/errors'
import { quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { sha256Of } from '../../files/disk'
import { readText } from '../../files/text'
import { library } from './library'
import type { OwnCode } from './own-code'

/** Names the line of the user's file that the error came through. */
function faultIn(name: string, error: unknown): InputError {
  const { stack = '', loc } = (error ?? {}) as { stack?: string; loc?: { line: number } }
  const line =
    loc?.line ??
    parseInt(
      stack
        .split(`${name}:`)
        .slice(1)
        .find((rest) => /^\d/.test(rest)) ?? '',
    )
  return new InputError(`${name}${line ? `, line ${line}` : ''}: ${messageOf(error).replace(/ \(\d+:\d+\)$/, '')}`)
}

function importFor(specifier: string): unknown {
  if (specifier === 'foldwise') return library
  if (isBuiltin(specifier)) return createRequire(import.meta.filename)(specifier)
  throw new Error(
    `${quote(specifier)} cannot be imported. Only this one file is kept with the run, so it may import foldwise and Node's own modules.`,
  )
}

export async function loadOwnCode(file: CodeFile | null): Promise<OwnCode | undefined> {
  if (!file) return undefined
  const { path, name, sha256, isTrusted } = file
  if (!isTrusted) throw new InputError(untrustedMessage(name))
  const text = readText(path, LIMITS.codeBytes, 'a file of code')
  if (sha256Of([text]) !== sha256) {
    throw new InputError(`${path} has changed since it was allowed to run, so it is not run.`)
  }

  const { transform } = await import('sucrase')
  const guard: OwnCode['guard'] = (work) => {
    try {
      const result = work()
      return (
        result instanceof Promise ? result.catch((error) => Promise.reject(faultIn(name, error))) : result
      ) as typeof result
    } catch (error) {
      throw faultIn(name, error)
    }
  }
  const module = { exports: {} as Record<string, unknown> }
  guard(() => {
    const { code } = transform(text, { transforms: ['typescript', 'imports'], disableESTransforms: true })
    const run = compileFunction(code, ['exports', 'require', 'module'], { filename: name }) as (
      ...given: unknown[]
    ) => void
    run(module.exports, importFor, module)
  })
  const defines = CODE_PARTS.filter((part) => typeof module.exports[part] === 'function')
  if (defines.length === 0) throw new InputError(`${name} exports no function named model, loss or hook.`)
  return { ...Object.fromEntries(defines.map((part) => [part, module.exports[part]])), name, defines, guard }
}

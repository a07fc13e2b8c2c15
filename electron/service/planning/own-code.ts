// The user's own code, as far as the service deals with it: it reads, copies and trusts the text, and never runs it.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Parsed, Result } from '#shared/api/contract'
import type { Described, DescribeJob } from '#shared/api/trainer'
import type { TrainerCommand } from '#shared/api/trainer-commands'
import { InputError } from '#shared/errors'
import { LIMITS } from '#shared/limits'
import { untrustedMessage, type CodeFile } from '#shared/runs/code'
import type { RunRecord } from '#shared/runs/record'
import { absolutePath, sha256Of } from '../../files/disk'
import { readText } from '../../files/text'
import { ask } from '../../process/launcher'
import { readRecord } from '../../store/tables/records'
import type { Workspace } from '../../store/workspace'
import type { Host } from '../host'

const DESCRIBE_TIMEOUT_MS = 30_000
const REMEMBERED = 200

const markOf = (workspace: Workspace, sha256: string): string => join(workspace.path, 'trusted', sha256)

export function trustCode(workspace: Workspace, sha256: string): void {
  mkdirSync(join(workspace.path, 'trusted'), { recursive: true })
  writeFileSync(markOf(workspace, sha256), '')
}

export function readCodeFile(workspace: Workspace, given: string, name = basename(given)): CodeFile & { text: string } {
  const path = absolutePath(given)
  const text = readText(path, LIMITS.codeBytes, 'a file of code')
  const sha256 = sha256Of([text])
  return { path, name, text, sha256, isTrusted: existsSync(markOf(workspace, sha256)) }
}

/** The run's own copy. A trainer checks it against its checksum. */
export const codeOfRun = (workspace: Workspace, id: string, { code }: Pick<RunRecord, 'code'>): CodeFile | null =>
  code
    ? {
        name: code.name,
        sha256: code.sha256,
        path: workspace.codePath(id),
        isTrusted: existsSync(markOf(workspace, code.sha256)),
      }
    : null

export function refuseUntrusted(file: CodeFile | null): void {
  if (file && !file.isTrusted) throw new InputError(untrustedMessage(file.name))
}

export function readCode(workspace: Workspace, request: Parsed<'readCode'>): Result<'readCode'> {
  if ('path' in request) return readCodeFile(workspace, request.path)
  const { code } = readRecord(workspace.db, request.id)
  if (!code) throw new InputError(`Run ${request.id} has no code of its own.`)
  return readCodeFile(workspace, workspace.codePath(request.id), code.name)
}

const answers = new Map<string, Described>()

/** In a trainer process of its own. The form plans again at every keystroke, so answers are kept. */
export async function describeCode(
  { launcher, env }: Host,
  code: CodeFile,
  model?: DescribeJob['model'],
): Promise<Described> {
  refuseUntrusted(code)
  const { task, model: chosen, warmStart } = model?.settings ?? {}
  const key = JSON.stringify([code.sha256, task, chosen, warmStart?.freeze, model?.problem])
  const question: TrainerCommand = { kind: 'describe', job: { code, model } }
  const signal: AbortSignal = AbortSignal.timeout(DESCRIBE_TIMEOUT_MS)
  const answer =
    answers.get(key) ??
    (await ask<Described>(launcher, { kind: 'trainer', title: 'Foldwise describe', env }, question, signal).catch(
      (error: unknown) => {
        throw signal.aborted
          ? new InputError(
              `${code.name} did not build its model within ${DESCRIBE_TIMEOUT_MS / 1000} s. Does it loop for ever?`,
              { cause: error },
            )
          : error
      },
    ))
  if (answers.set(key, answer).size > REMEMBERED) answers.delete([...answers.keys()][0])
  return answer
}

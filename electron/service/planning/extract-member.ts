// One member of a finished blend as a run of its own, from the weights and predictions that the blend has saved.
import { copyFileSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Parsed } from '#shared/api/contract'
import { FOLD_FILES, type FoldResult } from '#shared/api/trainer'
import { range, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { METHODS, type MemberName } from '#shared/experiment/catalogue'
import type { Settings } from '#shared/experiment/schema'
import { listSome, plural } from '#shared/format'
import { BLEND_STEPS } from '#shared/members/cost'
import type { RunRecord } from '#shared/runs/record'
import type { Run } from '#shared/runs/run'
import { stateOf } from '#shared/runs/state'
import { samplesIn } from '#shared/samples/splits/roles'
import { decided, scoresOf } from '#shared/scores/scoring'
import { truthOfSamples } from '../../datasets/answers'
import { readLabelling } from '../../datasets/cache'
import { sha256Of, sha256OfFile, writeWhole } from '../../files/disk'
import { writeNpy } from '../../files/npy'
import { encodeSafetensors, readSafetensors } from '../../files/safetensors'
import { insertFolds, readFolds, saveFoldProgress, saveFoldState, type StoredFold } from '../../store/tables/folds'
import { findMemberRun, insertRun, readRecord } from '../../store/tables/records'
import { savePast } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import { rolesOf } from '../results/predictions'
import { describeRun } from '../results/results'
import { refreshTotals } from '../results/totals'
import { withSettings } from './choices'
import { createRuns } from './create-run'
import { copyFolds, lastingWarnings, planOf } from './rerun'

function refuseUnlessWhole({ id, status, isHeld, members, folds, settings, refit }: Run, name: MemberName): void {
  if (refit) throw new InputError(`Run ${id} is a refit. Take the member out of run ${refit.of}, and refit that.`)
  if (!members) throw new InputError(`Run ${id} is of the model ${settings.model.name}, which has no members.`)
  const names = members.map((member) => member.name)
  if (!names.includes(name)) throw new InputError(`Run ${id} has no member ${name}. It has ${listSome(names, 20)}.`)
  if (status !== 'finished') {
    throw new InputError(
      `Run ${id} is ${stateOf({ status, isHeld })}. Its members can be taken out once it has finished.`,
    )
  }
  const lacking = folds.filter((fold) => !fold.members?.some((member) => member.name === name)).length
  if (lacking > 0) {
    throw new InputError(
      `${plural(lacking, 'fold')} of run ${id} had no time for ${name}. Resume the run with more minutes.`,
    )
  }
}

/** Those that would train the same model again. A network is only a member's network inside a blend. */
function settingsOf({ name: title, settings }: Run, name: MemberName): Settings {
  const { minutes, ...train } = settings.train
  return {
    ...settings,
    name: (title.startsWith('auto on ') ? title.replace('auto', name) : `${name} of ${title}`).slice(0, 200),
    train,
    model: name in METHODS ? { name } : { name: 'auto', members: [name] },
  }
}

function writeFold(
  workspace: Workspace,
  from: string,
  to: string,
  fold: StoredFold,
  record: RunRecord,
  name: MemberName,
): FoldResult {
  const [source, target] = [from, to].map((id) => workspace.foldFolder(id, fold.index))
  const [weightsPath, saidPath] = [FOLD_FILES.weights, FOLD_FILES.members].map((file) => join(source, file))
  if (!existsSync(saidPath) || !existsSync(weightsPath) || sha256OfFile(weightsPath) !== fold.result?.weightsSha256) {
    throw new InputError(
      `${source} has damaged or missing files. "resume ${from} --fold ${fold.index}" writes them again.`,
    )
  }
  const own = Object.entries(readSafetensors(weightsPath).arrays).filter(([key]) =>
    [name, 'task'].includes(key.split('.')[0]),
  )
  const weights = encodeSafetensors(own.map(([key, values]) => ({ name: key, shape: [values.length], values })))
  writeWhole(join(target, FOLD_FILES.weights), weights)
  copyFileSync(join(source, FOLD_FILES.preprocess), join(target, FOLD_FILES.preprocess))

  const said = readSafetensors(saidPath).arrays
  const roles = rolesOf(workspace, from, fold)
  const parts = { heldOut: samplesIn(roles, 'test'), test: range(fold.sizes.test) }
  const threshold = fold.result.members?.find((member) => member.name === name)?.threshold
  const scores: FoldResult['scores'] = {}
  for (const part of (['heldOut', 'test'] as const).filter((each) => parts[each].length > 0)) {
    const labelling = readLabelling(workspace.labellingFolder(from, part === 'test' ? 'test' : 'data'))
    const outputs = said[`${name}.${part}`]
    const { length } = parts[part]
    writeNpy(join(target, FOLD_FILES[part]), outputs, [length, outputs.length / length])
    const answers = { ...truthOfSamples(labelling, parts[part], record.classes), outputs }
    scores[part] = scoresOf(record.settings, decided(record.settings, answers, threshold))
  }
  const members = fold.result.members?.flatMap((member) => (member.name === name ? { ...member, weight: 1 } : []))
  return {
    scores,
    endedBy: 'step limit',
    selectedStep: BLEND_STEPS,
    weightsSha256: sha256Of(weights),
    threshold,
    ...(record.settings.model.members && { members }),
  }
}

/** Gives the run that was made earlier, if there is one. */
export async function extractMember(
  workspace: Workspace,
  { id: from, member: name }: Parsed<'extractMember'>,
): Promise<Run> {
  const { db, owners } = workspace
  const run = describeRun(db, from)
  refuseUnlessWhole(run, name)
  if (run.members?.length === 1) return run
  const stamp = sha256Of([JSON.stringify([from, name, run.folds.map(({ weightsSha256 }) => weightsSha256)])])
  const known = findMemberRun(db, stamp)
  if (known) return describeRun(db, known)

  const { runtime, rerunOf, scoredLimits, pooled, ...earlier } = readRecord(db, from)
  const settings = settingsOf(run, name)
  const record = {
    ...withSettings(earlier, settings),
    warnings: lastingWarnings(earlier),
    memberOf: { run: from, name, stamp },
  }
  const folds = readFolds(db, from)
  const seconds = folds.map(({ result }) => result?.members?.find((member) => member.name === name)?.seconds ?? 0)
  let results: FoldResult[] = []
  const made = {
    writeFiles(id: string) {
      copyFolds(workspace, from, id, folds.length, [FOLD_FILES.roles])
      results = folds.map((fold) => writeFold(workspace, from, id, fold, record, name))
    },
    insertRows(id: string) {
      insertRun(db, id, owners.self, settings.name, folds.length, { kind: 'trained', record, runtime })
      insertFolds(db, id, folds.map(planOf))
      for (const [index, result] of results.entries()) {
        saveFoldState(db, id, index, { status: 'finished', result })
        saveFoldProgress(db, id, { index, steps: BLEND_STEPS, seconds: seconds[index] })
      }
      savePast(db, id, {
        status: 'finished',
        error: null,
        startedAt: run.startedAt,
        endedAt: run.endedAt,
        seconds: sum(seconds),
      })
      refreshTotals(workspace, id)
    },
  }
  return describeRun(db, (await createRuns(workspace, [made]))[0])
}

// Gives each fold starting weights that have not learnt from what it will score.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { FOLD_FILES } from '#shared/api/trainer'
import { InputError } from '#shared/errors'
import { listSome, plural } from '#shared/format'
import type { Origin } from '#shared/runs/record'
import { samplesKeyOf } from '#shared/runs/run'
import type { Warning } from '#shared/samples/dataset'
import { Role, type FoldSplit } from '#shared/samples/splits/roles'
import { isConverted, readIndex } from '../../datasets/cache'
import { readNpy } from '../../files/npy'
import { readFolds } from '../../store/tables/folds'
import { readRecord } from '../../store/tables/records'
import type { ServiceContext } from '../context'
import type { Kinship } from '../data/kinship'
import type { OpenDataset } from '../data/open-data'
import { kinshipOf } from './fixed-test'
import type { Source, Target } from './warm-start-sources'

/** For each sample of a dataset, what some weights have seen of it. */
const Seen = { nothing: 0, subject: 1, relative: 2, itself: 3 }

/** Remembers its answers, since every fold asks about the same few sources. */
class Exposure {
  private readonly kinships = new Map<string, Kinship>()
  private readonly answers = new Map<string, Uint8Array | undefined>()

  constructor(private readonly context: ServiceContext) {}

  /** Undefined if the fold's run or data is no longer here. */
  async of(dataset: OpenDataset, origin: Origin): Promise<Uint8Array | undefined> {
    const key = JSON.stringify([dataset.fingerprint, origin])
    if (!this.answers.has(key)) this.answers.set(key, await this.find(dataset, origin))
    return this.answers.get(key)
  }

  private async find(dataset: OpenDataset, { run, fold }: Origin): Promise<Uint8Array | undefined> {
    const { workspace, library } = this.context
    const rolesFile = join(workspace.foldFolder(run, fold), FOLD_FILES.roles)
    if (!existsSync(rolesFile) || readFolds(workspace.db, run).length === 0) return undefined
    const { data, groupNames } = readRecord(workspace.db, run)
    // A run that came in a pack may be here without its dataset.
    if (!isConverted(workspace.datasetFolder(data.fingerprint))) return undefined
    const { groups } = readIndex(workspace.datasetFolder(data.fingerprint))
    const key = `${dataset.fingerprint} ${data.fingerprint}`
    const kinship =
      this.kinships.get(key) ?? (await kinshipOf(library, dataset, { ...data, groups, groupNames: groupNames.data }))
    this.kinships.set(key, kinship)

    const roles = readNpy(rolesFile, '|u1')
    const isLearnt = (sample: number): boolean => roles[sample] === Role.train || roles[sample] === Role.validation
    // A filter changes every value, but not which sample it is.
    const areSame = samplesKeyOf(data) === samplesKeyOf(dataset)
    const relatives = kinship.sharingValues(isLearnt)
    const subjects = dataset.groups.length > 1 ? kinship.sharingSubjects(isLearnt) : undefined
    return relatives.map((isRelative, sample) => {
      if (areSame && isLearnt(sample)) return Seen.itself
      if (isRelative) return Seen.relative
      return subjects?.[sample] ? Seen.subject : Seen.nothing
    })
  }
}

interface Verdict {
  source: Source
  worst: number
  /** The scored samples of which that much was seen. */
  count: number
  subjects: string[]
  isUnknown: boolean
}

async function judge(
  exposure: Exposure,
  source: Source,
  { roles }: FoldSplit,
  { data, test }: Target,
): Promise<Verdict> {
  const verdict = { source, worst: Seen.nothing, count: 0, isUnknown: source.origins.length === 0 }
  const subjects = new Set<string>()
  for (const dataset of test ? [data, test] : [data]) {
    for (const origin of source.origins) {
      const seen = await exposure.of(dataset, origin)
      verdict.isUnknown ||= !seen
      seen?.forEach((level, sample) => {
        if (level === Seen.nothing || (dataset === data && roles[sample] !== Role.test)) return
        if (level > verdict.worst) Object.assign(verdict, { worst: level, count: 0 })
        verdict.count += Number(level === verdict.worst)
        if (dataset.index.groups) subjects.add(dataset.groups[dataset.index.groups[sample]].name)
      })
    }
  }
  return { ...verdict, subjects: [...subjects] }
}

/** `choices` has, for each fold, the sources that it may take, the likeliest first. */
export async function chooseSources(
  context: ServiceContext,
  choices: readonly (readonly Source[])[],
  target: Target,
): Promise<{ sources: Source[]; warnings: Warning[] }> {
  const exposure = new Exposure(context)
  const chosen: Verdict[] = []
  for (const [index, split] of target.splits.entries()) {
    let best = await judge(exposure, choices[index][0], split, target)
    for (const source of choices[index].slice(1)) {
      const other = best.worst > Seen.nothing ? await judge(exposure, source, split, target) : best
      if (other.worst < best.worst) best = other
    }
    // A split that was asked to leak has relatives in its own training part.
    if (best.worst > (target.isLeaky ? Seen.relative : Seen.subject)) {
      throw new InputError(
        `The starting weights were trained on ${plural(best.count, 'sample')} that fold ${index} is scored on, or on copies or parts of them, so its score would be too good. Give this run the split settings and split.seed of the one that it starts from, or, for another task, its folds as split.file, and leave warmStart.fold out; or start from a run on other data.`,
      )
    }
    chosen.push(best)
  }

  const subjects = [...new Set(chosen.flatMap((verdict) => verdict.subjects))]
  const warnings: Warning[] = []
  if (subjects.length > 0) {
    const message = `The starting weights were trained on groups with the same names as ones that this run scores (${listSome(subjects)}). If they are the same subjects, the score will be too good.`
    warnings.push({ code: 'warm-start-shares-groups', message })
  } else if (chosen.some(({ isUnknown }) => isUnknown)) {
    const message =
      'Foldwise cannot tell what the starting weights were trained on. If that included samples that this run holds out, its score will be too good.'
    warnings.push({ code: 'warm-start-unknown', message })
  }
  return { sources: chosen.map(({ source }) => source), warnings }
}

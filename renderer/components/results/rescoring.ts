// The merge of classes and the positive class that the user has chosen for a run. They outlast the window.
import { useLocalStorage } from '@vueuse/core'
import { z } from 'zod'
import { describeMerge } from '#shared/report/words'
import type { ScoredRun } from '#shared/runs/run'
import type { Analysis } from '#shared/scores/analysis'
import { rescoring, type Rescoring } from '#shared/scores/calls'

const byRun = useLocalStorage<unknown>('foldwise.rescoring', {}, { shallow: true, writeDefaults: false, flush: 'sync' })

const storedByRun = (): Record<string, unknown> => z.record(z.string(), z.unknown()).safeParse(byRun.value).data ?? {}

export const optionsOf = (id: string): Rescoring => rescoring.safeParse(storedByRun()[id]).data ?? {}

/** Empty where the run is scored as it was trained. */
export const describeRescoring = ({ merge = {}, positive }: Rescoring): string =>
  [describeMerge(merge), positive && `${positive} is the positive class`].filter(Boolean).join('; ')

export function keepOptions(id: string, options: Rescoring): void {
  const { [id]: earlier, ...others } = storedByRun()
  byRun.value = describeRescoring(options) ? { ...others, [id]: options } : others
}

/** The run with the classes and scores of an analysis, so that all its figures are of the same classes. */
export function rescored(run: ScoredRun, analysis: Analysis): ScoredRun {
  const { classes, summary, pooled, chance, beatsChance, bySubject, byRecording, byFold } = analysis
  const finished = run.folds.filter(({ metrics }) => metrics)
  const changed = {
    settings: { ...run.settings, score: { ...run.settings.score, positive: analysis.positive ?? undefined } },
    folds: run.folds.map((fold) => ({ ...fold, metrics: byFold[finished.indexOf(fold)] ?? null })),
    soFar: undefined,
  }
  return { ...run, classes, summary, pooled, chance, beatsChance, bySubject, byRecording, ...changed } as ScoredRun
}

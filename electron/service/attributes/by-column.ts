// Breaks a run's held-out predictions down by each column that is no signal.
import { levelledColumns, type LevelledColumn } from '#shared/attributes/columns'
import { confoundsAmong } from '#shared/attributes/confounds'
import type { ColumnScores, LevelScores } from '#shared/attributes/scores'
import type { ScoredSettings } from '#shared/runs/record'
import { rowsByKey, selectRows, type Predictions } from '#shared/scores/predictions'
import { scoreRows, tabulate } from '#shared/scores/scoring'
import { averageByUnit, leadingUnits, type Answered, type Units } from '#shared/scores/units'
import { specOf } from '#shared/tasks/index'
import type { HeldOut, HeldOutTable } from '../results/predictions'

const scoresOf = (settings: ScoredSettings, rows: Predictions): Pick<LevelScores, 'metrics' | 'chance'> => ({
  metrics: scoreRows(settings, rows),
  chance: specOf(settings).chance?.levels({ rows, weights: undefined }) ?? {},
})

/** By level. A subject who is in two levels has a score in each, from the samples there. */
function scoresOfUnits(
  settings: ScoredSettings,
  parts: readonly Answered[],
  { numbers }: Units,
  { levels, names }: LevelledColumn,
): Map<number, LevelScores['bySubject']> {
  const keys = Float64Array.from(numbers, (number, sample) => number * (names.length + 1) + levels[sample] + 1)
  const { answers, samples } = averageByUnit(parts, keys)
  const rows = tabulate(settings, answers)
  return new Map(
    Array.from(rowsByKey(samples.map((sample) => levels[sample])), ([level, own]) => [
      level,
      { count: own.length, ...scoresOf(settings, selectRows(rows, own)) },
    ]),
  )
}

/** Empty for a run from before columns were kept. */
export function scoresByColumn(heldOut: HeldOut, table: HeldOutTable): ColumnScores[] {
  const { record, dataset, labelling } = heldOut
  const { settings, classes } = record
  const samples = { ...labelling, areGroupsFiles: dataset.areGroupsFiles }
  const columns = levelledColumns(samples)
  if (columns.length === 0) return []
  const confounds = specOf(settings).learns === 'nothing' ? [] : confoundsAmong(columns, samples, classes)
  const units = leadingUnits(settings, labelling)
  const parts = units ? [...heldOut.folds()] : []
  const subjects = dataset.areGroupsFiles ? null : labelling.groups

  return columns.map((column, place) => {
    const rowsOf = rowsByKey(table.samples.map((sample) => column.levels[sample]))
    const ofUnits = units && scoresOfUnits(settings, parts, units, column)
    const levels = [...rowsOf]
      .filter(([level]) => level >= 0)
      .map(([level, own]): LevelScores => ({
        value: column.names[level],
        predictions: own.length,
        subjects: subjects && new Set(own.map((row) => subjects[table.samples[row]])).size,
        ...scoresOf(settings, selectRows(table.rows, own)),
        bySubject: ofUnits?.get(level) ?? null,
      }))
    return {
      name: column.name,
      isMeasured: column.isMeasured ?? false,
      unit: units?.unit ?? null,
      levels,
      missing: rowsOf.get(-1)?.length ?? 0,
      predictsLabel: confounds.at(place) ?? null,
    }
  })
}

// What can only be said of all the folds' predictions together.
import type { Caveats } from '#shared/runs/run'
import { knowsSubjects } from '#shared/samples/splits/designs'
import { chanceAgainst } from '#shared/scores/baseline'
import { isAboveChance } from '#shared/scores/chance'
import type { ByUnit } from '#shared/scores/unit-scores'
import { specOf } from '#shared/tasks/index'
import { unitOfEachRow, type HeldOut, type HeldOutTable } from './predictions'
import { scoresByUnit } from './units'

export function chanceOf(
  { record, labelling }: HeldOut,
  table: HeldOutTable,
): ReturnType<typeof chanceAgainst> | undefined {
  const { chance } = specOf(record.settings)
  return chance && chanceAgainst(chance, record.settings, table, knowsSubjects(record) ? labelling.groups : null)
}

/** Only the chance levels are given before the run `isWhole`. Nothing, for a task that has none. */
export function judge(heldOut: HeldOut, table: HeldOutTable, isWhole: boolean): Partial<Caveats & ByUnit> {
  const chance = chanceOf(heldOut, table)
  if (!chance) return {}
  const { levels, gains } = chance
  if (!isWhole) return { chance: levels }
  return { chance: levels, beatsChance: isAboveChance(gains, unitOfEachRow(heldOut, table)), ...scoresByUnit(heldOut) }
}

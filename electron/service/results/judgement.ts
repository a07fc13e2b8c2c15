// What can only be said of all the folds' predictions together.
import type { Caveats } from '#shared/runs/run'
import { chanceAgainst } from '#shared/scores/baseline'
import { isAboveChance } from '#shared/scores/chance'
import type { ByUnit } from '#shared/scores/unit-scores'
import { specOf } from '#shared/tasks/index'
import { unitOfEachRow, type HeldOut, type HeldOutTable } from './predictions'
import { scoresByUnit } from './units'

/** Only the chance levels are given before the run `isWhole`. Nothing, for a task that has none. */
export function judge(heldOut: HeldOut, table: HeldOutTable, isWhole: boolean): Partial<Caveats & ByUnit> {
  const { settings } = heldOut.record
  const { chance } = specOf(settings)
  if (!chance) return {}
  const { levels, gains } = chanceAgainst(chance, settings, table, heldOut.labelling.groups)
  if (!isWhole) return { chance: levels }
  return { chance: levels, beatsChance: isAboveChance(gains, unitOfEachRow(heldOut, table)), ...scoresByUnit(heldOut) }
}

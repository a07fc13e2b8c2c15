// A table may give the unit of each row in a column of its own.
import { cellIn, type Row } from '../../../files/table'
import { isUnit, Units } from '../../recordings/units'
import type { Roles } from '../../roles/roles'
import { meaningOf } from '../../roles/words'
import type { Source } from '../reader'
import type { Sheet } from './sheet'

export class UnitColumn {
  readonly units: Units
  private readonly column: number | undefined

  constructor(
    private readonly sheet: Sheet,
    roles: Roles,
    { literal, like }: Source,
  ) {
    const namesUnits = (column: number): boolean =>
      meaningOf(roles.nameOf(column)) === 'unit' && sheet.below.some(({ cells }) => isUnit(cells.at(column) ?? ''))
    this.column = literal ? undefined : roles.all('ignored').find(namesUnits)
    this.units = new Units(this.column === undefined ? [] : like?.units?.slice())
  }

  /** What the row's values are multiplied by. Where a row has one channel, `channel` says which. */
  factorFor(row: Row, channel = 0): number {
    return this.column === undefined
      ? 1
      : this.units.factorFor(channel, cellIn(row, this.column), this.sheet.at(row.line))
  }
}

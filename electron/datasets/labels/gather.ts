// Checks each sample's label as it is read. What the labels are only shows once all of them have been seen.
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { UNLABELLED } from '#shared/samples/dataset'
import type { FilteredSource, Findings, RawSample } from '../formats/reader'
import { isMissing } from '../formats/tables/numbers'
import { NameColumn } from '../names'
import { canonicalLabel, isMissingLabel, numberIn, numberOrFlagIn, splitCells } from './cells'
import { EMPTY_SET } from './sets'

export const missingLabel = (place: string, what = 'the label'): InputError =>
  new InputError(`${place}: ${what} is missing.`)

export class GatheredLabels {
  readonly names = new NameColumn()
  /** Where these first were, for messages. An empty cell is a missing label, unless the labels turn out to be sets. */
  readonly places: Partial<Record<'empty' | 'pastLimit', string>> = {}
  /** The first label that is no number. */
  firstText: { place: string; name: string } | undefined

  constructor(
    private readonly source: FilteredSource,
    private readonly findings: Findings,
  ) {}

  push({ label, place }: Pick<RawSample, 'label' | 'place'>): void {
    if (splitCells(label ?? '').some(({ length }) => length > LIMITS.labelLength)) {
      throw new InputError(`${place}: a label may be up to ${LIMITS.labelLength} characters.`)
    }
    const name = this.nameOf(label, place)
    this.names.push(name, label ?? name)
    if (this.names.distinct > LIMITS.classes) this.places.pastLimit ??= place
  }

  private nameOf(label: string | null, place: string): string {
    const name = canonicalLabel(label ?? '')
    if (this.source.unlabelled && isMissingLabel(name)) return UNLABELLED
    const cells = splitCells(name)
    if (cells.length > 1) return this.checkCells(cells, place) ? name : UNLABELLED
    if (label !== null && name === '') {
      this.places.empty ??= place
      return EMPTY_SET
    }
    if (isMissingLabel(name)) throw missingLabel(place)
    if (!this.firstText && Number.isNaN(numberIn(name, this.source.decimal))) this.firstText = { place, name }
    return name
  }

  /** Returns whether every target is there. */
  private checkCells(cells: readonly string[], place: string): boolean {
    if (cells.length > LIMITS.targets) {
      throw new InputError(`${place}: a sample may have up to ${formatCount(LIMITS.targets)} targets.`)
    }
    const wrong = cells.findIndex((cell) => Number.isNaN(numberOrFlagIn(cell, this.source.decimal)))
    if (wrong < 0) return true
    const what = `the label ${quote(this.findings.labelNames?.[wrong] ?? String(wrong + 1))}`
    if (!isMissing(cells[wrong])) {
      throw new InputError(
        `${place}: ${what} is ${quote(cells[wrong])}. Each of several label columns must hold numbers, or yes and no.`,
      )
    }
    if (!this.source.unlabelled) throw missingLabel(place, what)
    return false
  }
}

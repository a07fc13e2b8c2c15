// Checks that the files of a case lie on one grid.
import { InputError } from '#shared/errors'
import { describeSize, describeSpacing, isFlat, nounsFor, type Triple } from '#shared/samples/volumes'
import type { VolumeFile } from '../formats/format'

/** Of a voxel's size: what rounding in a header can explain, in a step and in the origin. */
export const STEP_TOLERANCE = 0.01
export const ORIGIN_TOLERANCE = 0.25

/** An axis of one voxel has no step that could differ. */
function affinesDiffer({ size, spacing, affine }: VolumeFile, other: readonly number[]): boolean {
  const shortest = Math.min(...(spacing ?? [1]))
  function differs(value: number, at: number): boolean {
    const gap = Math.abs(value - other[at]) / shortest
    return at % 4 === 3 ? gap > ORIGIN_TOLERANCE : gap > STEP_TOLERANCE && size[2 - (at % 4)] > 1
  }
  return affine?.some(differs) ?? false
}

/** Gives the voxel size. A file that does not say its voxel size or place takes those of the others. */
export function checkAgreement(files: readonly VolumeFile[], isOverruled: boolean): Triple | null {
  const sized = files.find(({ spacing }) => spacing)
  const placed = files.find(({ affine }) => affine)
  for (const file of files) {
    const { place, size, spacing, affine } = file
    const refuse = (own: string, other: VolumeFile | undefined, others: string): never => {
      throw new InputError(`${place} ${own}, but ${other?.place} ${others}. The files of a case must lie on one grid.`)
    }
    const { point } = nounsFor(isFlat(file))
    if (size.join() !== files[0].size.join()) {
      refuse(`has ${describeSize(size)} ${point}s`, files[0], `has ${describeSize(files[0].size)}`)
    }
    const shared = sized?.spacing
    if (!isOverruled && spacing && shared) {
      const differs = shared.some((side, axis) => size[axis] > 1 && Math.abs(side / spacing[axis] - 1) > STEP_TOLERANCE)
      if (differs) refuse(`has ${point}s of ${describeSpacing(spacing)}`, sized, `of ${describeSpacing(shared)}`)
    }
    if (affine && placed?.affine && affinesDiffer(file, placed.affine)) {
      const shown = (values: readonly number[]): string =>
        `[${values.map((value) => Number(value.toFixed(3))).join(', ')}]`
      refuse(`has the affine ${shown(affine)}`, placed, shown(placed.affine))
    }
  }
  return sized?.spacing ?? null
}

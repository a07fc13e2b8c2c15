// What the pages of a TIFF file mean. TIFF does not say, so each program describes it in its own way.
import { product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import type { Triple } from '#shared/samples/volumes'

/** Z is depth, T time, and C and S are channels. */
export type Axis = [letter: string, length: number]

export interface Stack {
  /** From the slowest to the fastest, over the pages and then the samples of a page. */
  axes: Axis[]
  spacing: Triple | null
  notes: string[]
  /** For each page in that order, which one of the file it is. */
  order?: number[]
  /** Only the first page has a directory, and the values of the others follow its own. */
  isPacked?: boolean
}

export const lengthOf = (axes: Axis[], letters?: string): number =>
  product(axes.filter(([letter]) => letters?.includes(letter) ?? true).map(([, length]) => length))

export function checkAxes(path: string, axes: Axis[]): void {
  for (const [letter, length] of axes) {
    if (!Number.isInteger(length) || length < 1) {
      throw new InputError(`${path}: its description gives no valid length for the axis ${letter}.`)
    }
    if (length === 1 || 'ZCS'.includes(letter)) continue
    throw new InputError(
      letter === 'T'
        ? `${path}: it is a time series of ${length} frames. Save each as a file, or as slices if they are depth.`
        : `${path}: it has an axis ${letter} of length ${length}, besides depth and channels.`,
    )
  }
}

/** The position of a plane among the samples of all pages. */
export function positionOf(axes: Axis[], channel: number, depth: number): number {
  const left = { channel, depth }
  let position = 0
  let stride = 1
  for (const [letter, length] of axes.toReversed()) {
    const kind = letter === 'Z' ? 'depth' : 'channel'
    position += (left[kind] % length) * stride
    left[kind] = Math.floor(left[kind] / length)
    stride *= length
  }
  return position
}

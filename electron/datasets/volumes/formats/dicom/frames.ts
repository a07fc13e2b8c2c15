// Where each frame of a DICOM image lies, and how its values are rescaled.
import type { DataSet } from 'dicom-parser'
import { range } from '#shared/arrays'
import { cross, lengthOf, unitOf } from '../geometry'
import { damaged } from './parse'

export interface Frame {
  /** Of the first pixel's centre, in mm and LPS. */
  position?: number[]
  /** The directions along a row and down a column. */
  directions?: [along: number[], down: number[]]
  /** Between rows, and between columns. */
  spacing?: number[]
  /** To the next slice, as far as the file says. */
  thickness?: number
  slope: number
  intercept: number
}

/** Undefined unless it has this many. Some writers put commas for points. */
export function numbersIn(dataSet: DataSet | undefined, tag: string, count = 1): number[] | undefined {
  const parts = dataSet?.string(tag)?.replaceAll(',', '.').split('\\', count)
  const values = parts?.map((part) => (part.trim() ? Number(part) : NaN))
  return values?.length === count && values.every(Number.isFinite) ? values : undefined
}

function itemsOf(dataSet: DataSet | undefined, tag: string): (DataSet | undefined)[] {
  const items = dataSet && tag in dataSet.elements ? dataSet.elements[tag].items : undefined
  return items?.map((item) => item.dataSet) ?? []
}

function directionsOf(cosines: number[] | undefined): Frame['directions'] {
  const along = unitOf(cosines?.slice(0, 3) ?? [])
  const down = unitOf(cosines?.slice(3) ?? [])
  return lengthOf(cross(along, down)) > 0.99 ? [along, down] : undefined
}

/** An enhanced image says it in groups for each frame or for all, and a classic one among its other elements. */
export function framesOf(path: string, dataSet: DataSet, count: number): Frame[] {
  const shared = itemsOf(dataSet, 'x52009229').at(0)
  const each = itemsOf(dataSet, 'x52009230')
  return range(count).map((index): Frame => {
    function find(group: string, tag: string, length = 1, mayBeClassic = true): number[] | undefined {
      const holders = [each.at(index), shared].map((groups) => itemsOf(groups, group).at(0))
      return [...holders, mayBeClassic ? dataSet : undefined].map((own) => numbersIn(own, tag, length)).find(Boolean)
    }
    const measure = (tag: string, length = 1): number[] | undefined => find('x00289110', tag, length)
    function rescaling(tag: string): number | undefined {
      const value = find('x00289145', tag)?.[0]
      if (value === undefined && dataSet.string(tag)) throw damaged(path, 'its rescaling is no number')
      return value
    }
    const spacing = measure('x00280030', 2) ?? measure('x00181164', 2)
    return {
      position: find('x00209113', 'x00200032', 3, count === 1),
      directions: directionsOf(find('x00209116', 'x00200037', 6)),
      spacing: spacing?.every((side) => side > 0) ? spacing : undefined,
      thickness: Math.abs(measure('x00180088')?.[0] || measure('x00180050')?.[0] || 0) || undefined,
      slope: rescaling('x00281053') || 1,
      intercept: rescaling('x00281052') ?? 0,
    }
  })
}

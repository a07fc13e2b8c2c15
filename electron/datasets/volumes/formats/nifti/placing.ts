// A NIfTI header for a grid that comes from another format.
import { argMax, range } from '#shared/arrays'
import type { Triple } from '#shared/samples/volumes'
import { columnOf, cross, dot, unitOf } from '../geometry'
import type { Header } from './header'

const SCANNER = 1
const MILLIMETRES = 2

/** Its last three parts, for the rotation with these columns. */
function quaternionOf([x, y, z]: readonly Triple[]): number[] {
  // Each row is the quaternion times four times one of its parts. The largest loses the least to rounding.
  const rows = [
    [1 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0]],
    [y[2] - z[1], 1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2]],
    [z[0] - x[2], x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1]],
    [x[1] - y[0], z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2]],
  ]
  const best = rows[argMax(rows.map((row, part) => row[part]))]
  const length = Math.hypot(...best) * (best[0] < 0 ? -1 : 1)
  return best.slice(1).map((part) => part / length)
}

/** The sform is the affine. The qform, which cannot be sheared, is for programs that take nothing else. */
export function headerFor(size: Triple, spacing: Triple | null, affine: readonly number[] | null): Header {
  const [along, down, across, origin] = range(4).map((column) => columnOf(affine ?? [], column))
  const normal = unitOf(cross(along, down))
  const rotation = [unitOf(along), cross(normal, unitOf(along)), normal]
  const form = affine ? SCANNER : 0
  return {
    version: size.every((side) => side < 2 ** 15) ? 1 : 2,
    isLittleEndian: true,
    dim: [3, ...size.toReversed(), 1, 1, 1, 1],
    pixdim: [dot(normal, across) < 0 ? -1 : 1, ...(spacing ?? [1, 1, 1]).toReversed(), 1, 1, 1, 1],
    units: [MILLIMETRES],
    formCodes: [form, form],
    qform: affine ? [...quaternionOf(rotation), ...origin] : [],
    sform: [...(affine ?? [])],
    datatype: [],
    bitpix: [],
    voxOffset: [],
    scaling: [],
  }
}

// What MATLAB's arrays have in common, in whichever version of the file.
import { product, range } from '#shared/arrays'
import { unreadable, type Named, type Texts, type Unreadable } from './node'

/** MATLAB counts from 1. */
export const cellName = (parent: string, index: number): string => `${parent}{${index + 1}}`

export const fieldName = (parent: string, field: string, index: number, count: number): string =>
  `${parent}${count > 1 ? `(${index + 1})` : ''}.${field}`

/** `characters` gives them in column order. The last axis runs along each string, which MATLAB pads with blanks. */
export function charArray(at: Named, sizes: number[], characters: () => ArrayLike<string>): Texts {
  const shape = product(sizes) === 0 ? [1] : sizes.slice(0, -1)
  const count = product(shape)
  function read(): string[] {
    const all = product(sizes) === 0 ? '' : characters()
    if (count === 1) return [typeof all === 'string' ? all : Array.from(all).join('')]
    const along = range(Math.floor(all.length / count))
    return range(count).map((row) =>
      along
        .map((column) => all[column * count + row])
        .join('')
        .replaceAll('\0', ' ')
        .trimEnd(),
    )
  }
  return { ...at, kind: 'texts', shape, isFortran: true, read }
}

export const sparseMatrix = (at: Named, shape?: number[]): Unreadable =>
  unreadable(at, 'a sparse matrix', `In MATLAB, run ${at.name} = full(${at.name}); and save it again.`, shape)

export const complexArray = (at: Named, shape: number[]): Unreadable =>
  unreadable(
    at,
    'an array of complex numbers',
    `Save abs(${at.name}), or the real and imaginary parts as channels.`,
    shape,
  )

const CONVERTERS = new Map([
  ['string', 'cellstr'],
  ['categorical', 'cellstr'],
  ['nominal', 'cellstr'],
  ['ordinal', 'cellstr'],
  ['datetime', 'posixtime'],
  ['duration', 'seconds'],
])

export function matlabObject(at: Named, className: string): Unreadable {
  const { name } = at
  if (className === 'function_handle') return unreadable(at, 'a function handle', 'Save the numbers that it gives.')
  const what = /^[\w.]{1,64}$/.test(className) ? `a MATLAB ${className} object` : 'a MATLAB object'
  if (className === 'table' && name.includes('.')) {
    return unreadable(at, what, `In MATLAB, run ${name} = table2struct(${name}, 'ToScalar', true); and save it again.`)
  }
  if (className === 'table' || className === 'timetable') {
    return unreadable(at, what, `In MATLAB, run write${className}(${name}, 'data.csv') and open that file.`)
  }
  const converter = CONVERTERS.get(className) ?? 'struct'
  return unreadable(at, what, `In MATLAB, run ${name} = ${converter}(${name}); and save it again.`)
}

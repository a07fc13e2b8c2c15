// A run's own copy of its samples' attributes.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { attributeNamesSchema, type Attribute } from '#shared/samples/attributes'
import { writeWhole } from '../../files/disk'
import { readNpy, writeNpy } from '../../files/npy'

const namesPath = (folder: string): string => join(folder, 'attributes.json')
/** A row for each attribute. */
const codesPath = (folder: string): string => join(folder, 'attributes.npy')

export function writeAttributes(folder: string, attributes: readonly Attribute[]): void {
  const samples = attributes[0].codes.length
  const all = new Int32Array(attributes.length * samples)
  attributes.forEach(({ codes }, row) => all.set(codes, row * samples))
  writeNpy(codesPath(folder), all, [attributes.length, samples])
  writeWhole(namesPath(folder), [JSON.stringify(attributes.map(({ codes, ...names }) => names))])
}

export const hasAttributes = (folder: string): boolean => existsSync(namesPath(folder))

function readNames(path: string): Omit<Attribute, 'codes'>[] {
  try {
    return attributeNamesSchema.parse(JSON.parse(readFileSync(path, 'utf8')))
  } catch (error) {
    throw new Error(`${path} is damaged.`, { cause: error })
  }
}

/** Throws unless each of the `samples` has a code that fits. */
export function readAttributes(folder: string, samples: number): Attribute[] {
  const names = readNames(namesPath(folder))
  const all = readNpy(codesPath(folder), '<i4')
  const attributes = names.map((own, row) => ({ ...own, codes: all.subarray(row * samples, (row + 1) * samples) }))
  const fits = ({ codes, values }: Attribute): boolean => codes.every((code) => code >= -1 && code < values.length)
  if (all.length !== names.length * samples || !attributes.every(fits)) {
    throw new Error(`${codesPath(folder)} does not fit the run.`)
  }
  return attributes
}

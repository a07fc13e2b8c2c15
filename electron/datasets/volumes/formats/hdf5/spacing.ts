// The voxel size of an HDF5 dataset. The format has no rule for it, only habits.
import type { Dataset, Group } from 'h5wasm/node'
import type { VolumeFile } from '../format'
import { millimetresIn, spacingFrom } from '../geometry'

/** Ilastik, PlantSeg and Fiji's HDF5 plugin use the first. */
const WITH_UNIT = { element_size_um: 'um', voxel_size_um: 'um', spacing_mm: 'mm' }
const WITHOUT_UNIT = ['voxel_size', 'resolution', 'spacing']

function valuesOf(owner: Dataset | Group, name: string): unknown[] {
  const attribute = owner.attrs[name]
  if (!attribute?.metadata.shape || attribute.metadata.total_size > 4) return []
  const value = attribute.json_value
  return Array.isArray(value) ? value : [value]
}

/** The first owner that gives one counts. A fourth length, before the others, belongs to the channels. */
export function spacingOf(owners: (Dataset | Group)[]): Pick<VolumeFile, 'spacing' | 'notes'> {
  const notes = new Set<string>()
  for (const owner of owners) {
    const present = Object.keys(owner.attrs)
    for (const [name, known] of [...Object.entries(WITH_UNIT), ...WITHOUT_UNIT.map((name) => [name])]) {
      if (!present.includes(name)) continue
      const units = known ? [known] : [...valuesOf(owner, 'unit'), ...valuesOf(owner, 'units')].slice(-3).map(String)
      const scales = [0, 1, 2].map((axis) => millimetresIn(units[units.length === 3 ? axis : 0]))
      const lengths = valuesOf(owner, name).slice(-3)
      const spacing = spacingFrom(lengths.map((length, axis) => Number(length) * scales[axis]))
      if (spacing) return { spacing, notes: [] }
      const fault = scales.some(Number.isNaN) ? 'has no known unit' : 'is not three positive numbers'
      notes.add(`The attribute ${name} ${fault}, and is ignored.`)
    }
  }
  return { spacing: null, notes: [...notes] }
}

import { signalsPath } from '#electron/datasets/cache'
import { convertSignals } from '#electron/datasets/convert'
import { locateDataset } from '#electron/datasets/formats/index'
import { readSampleIndex } from '#electron/datasets/labels/targets'
import { attributesIn, readOrigins } from '#electron/datasets/origins'
import { decodeRelations } from '#electron/datasets/relations/stored'
import { readNpy } from '#electron/files/npy'
import { withLibraries } from '#electron/files/on-demand'
import { scratch } from './setting'

/** Converts in this process, and reads the cache back. */
export function convert(path, options = {}) {
  const folder = scratch()
  const located = locateDataset({ path, ...options })
  const source = { ...options, path: located.path }
  const info = {
    name: located.name,
    testSibling: located.testSibling,
    source,
    ...convertSignals(source, folder, located),
  }
  const { labels, groups, targets } = readSampleIndex(folder, info)
  const origins = readOrigins(folder)
  return {
    ...info,
    folder,
    targetOf: targets && [...targets],
    index: { labels, groups, relations: decodeRelations(origins.relations), attributes: attributesIn(origins.names) },
    roleOf: Object.fromEntries(info.conventions.roles.map(({ name, role }) => [name, role])),
    values: [...readNpy(signalsPath(folder), '<f4')],
    labelOf: Array.from(labels, (label) => info.classes[label].name),
    groupOf: groups && Array.from(groups, (group) => info.groups[group].name),
  }
}

/** For formats whose library is loaded on demand. */
export const convertLoading = (path, options = {}) => withLibraries(() => convert(path, options))

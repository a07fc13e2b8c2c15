// nibabel, h5py and tifffile read what Foldwise writes like a volume of theirs.
import { writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { openVolume } from '#electron/datasets/volumes/formats/index'
import { listSome } from '#shared/format'
import { runPython } from '../support/python'
import { DATA, lacksData, scratch } from '../support/setting'
import { report } from '../support/targets'
import { countingVolume, folderOfVolumes, VOLUMES } from '../support/volume-files'

const CHANNELS = { uint8: 1, uint16: 2, float32: 3 }

export async function volumes() {
  const made = folderOfVolumes()
  const target = scratch()
  const jobs = []
  const sources = [
    ...VOLUMES.read.map((one) => ({ ...one, source: join(made, one.file) })),
    ...(lacksData() ? [] : VOLUMES.real.map((one) => ({ ...one, source: join(DATA, one.file) }))),
  ]
  for (const { source, array, size, spacing } of sources) {
    const file = await openVolume(source, array)
    for (const [type, channels] of Object.entries(CHANNELS)) {
      const path = join(target, `${jobs.length}-${basename(source)}`)
      await file.writeLike(path, countingVolume(file.size, channels, type))
      jobs.push({ source, path, size, spacing, type, channels })
    }
    await file.close()
  }
  const list = join(target, 'jobs.json')
  writeFileSync(list, JSON.stringify(jobs))
  const results = JSON.parse(runPython('peers', 'test/interop/read_volumes.py', [list]))
  for (const [reader, { count, faults }] of Object.entries(results)) {
    report(
      `volumes read by ${reader}`,
      `${count} files, ${faults.length === 0 ? 'all the same' : `of which these DIFFER: ${listSome(faults)}`}`,
      'the same shape, values, voxel size and orientation',
      count > 0 && faults.length === 0,
    )
  }
}

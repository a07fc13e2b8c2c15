// The files that test/oracles/make_volume_files.py made, and volumes to write.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { ROOT, scratch } from './setting'

export const VOLUMES = JSON.parse(gunzipSync(readFileSync(join(ROOT, 'test/oracles/volume-files.json.gz'))))
export const bytesOfVolume = (name) => Buffer.from(VOLUMES.files[name], 'base64')

export function folderOfVolumes() {
  const folder = scratch()
  for (const name of Object.keys(VOLUMES.files)) writeFileSync(join(folder, name), bytesOfVolume(name))
  return folder
}

/** Counts up through all voxels, in one array that it reuses, as a caller may. */
export function countingVolume([depth, height, width], channels, type) {
  const plane = new { uint8: Uint8Array, uint16: Uint16Array, float32: Float32Array }[type](height * width)
  return {
    channels,
    type,
    plane(channel, z) {
      for (let i = 0; i < plane.length; i++) plane[i] = ((channel * depth + z) * plane.length + i) * 7
      return plane
    },
  }
}

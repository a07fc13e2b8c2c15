// The sound datasets that the fuzzer damages. A seed has a `name`, its `files` by their paths, the `path` among them
// that is opened ('.' for their folder), and reading `options`. With `pack`, the damaged files are wrapped by it, so
// that the damage gets past a checksum or a compression.
import * as arrays from '../support/formats/arrays'
import * as images from '../support/formats/images'
import * as recordings from '../support/formats/recordings'
import * as sound from '../support/formats/sound'
import * as studies from '../support/formats/studies'
import * as tables from '../support/formats/tables'
import * as volumes from '../support/formats/volumes'

export async function allSeeds() {
  const families = Object.entries({ arrays, tables, recordings, studies, sound, images, volumes })
  const seeds = []
  for (const [family, own] of families) {
    for (const seed of await own.seeds()) seeds.push({ ...seed, name: `${family}: ${seed.name}` })
  }
  return seeds
}

// Pictures for tests: those of the oracle, and plain ones of any size.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { ROOT } from '../setting'

interface Sized {
  height: number
  width: number
}

export interface OracleFile extends Sized {
  /** In base 64. */
  data: string
  white: number | null
  planes: number[][]
  alpha?: number[]
  indices?: number[]
  tolerance?: number
}

interface Oracle {
  files: Record<string, OracleFile>
  resizing: Sized & { values: number[]; resized: (Sized & { values: number[] })[] }
}

let oracle: Oracle | undefined
export const pictureOracle = (): Oracle =>
  (oracle ??= JSON.parse(
    gunzipSync(readFileSync(join(ROOT, 'test/oracles/formats/pictures.json.gz'))).toString(),
  ) as Oracle)

export const oraclePicture = (name: string): Buffer => Buffer.from(pictureOracle().files[name].data, 'base64')

// One table that Spark, pyarrow, Dask or DuckDB saved as a folder of Parquet files.
import { readdirSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { unescape } from 'node:querystring'
import { LIMITS } from '#shared/limits'
import { reading } from '../../disk'

export const PARQUET_EXTENSIONS = ['.parquet', '.pq']

export interface Part {
  path: string
  /** The columns that the folders above it stand for, as label=walk does. */
  keys: [name: string, value: string][]
}

const PARQUET = /\.(parquet|pq)$/i
const PART_NAME = /^(part[-._]\d|data_\d|[\da-f]{32}-\d|.*-\d{5}-of-\d{5})/i
const NULL_KEY = '__HIVE_DEFAULT_PARTITION__'
const MOST_KEYS = 8

const collator = new Intl.Collator('en', { numeric: true })

/** Undefined if the folder holds anything else. Files with names of their own are each a sample or a recording. */
export function partsIn(folder: string): Part[] | undefined {
  const parts: Part[] = []
  const isNamedAsTable = PARQUET.test(basename(folder))
  function gather(inside: string, keys: Part['keys']): boolean {
    const names = reading(inside, () => readdirSync(inside)).filter((name) => !/^[._]/.test(name))
    const keyIn = (name: string): string[] | undefined =>
      /^([^=]+)=(.*)$/
        .exec(name)
        ?.slice(1)
        .map((text) => unescape(text))
    if (!names.every((name) => PARQUET.test(name) || keyIn(name))) return false
    return names.sort(collator.compare).every((name) => {
      const path = join(inside, name)
      const key = keyIn(name)
      if (key && statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
        return keys.length < MOST_KEYS && gather(path, [...keys, [key[0], key[1] === NULL_KEY ? '' : key[1]]])
      }
      return (
        PARQUET.test(name) && (isNamedAsTable || PART_NAME.test(name)) && parts.push({ path, keys }) <= LIMITS.files
      )
    })
  }
  return gather(folder, []) && parts.length > 0 ? parts : undefined
}

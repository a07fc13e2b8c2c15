// What each release stored, as test/fixtures/make-release.ts wrote it.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT, scratch } from './setting'

const FIXTURES = join(ROOT, 'test', 'fixtures')

export const RELEASES = readdirSync(FIXTURES).flatMap((name) => /^release-(.+)\.tar\.gz$/.exec(name)?.[1] ?? [])

export function storedBy(release) {
  const folder = scratch()
  execFileSync('tar', ['-xzf', join(FIXTURES, `release-${release}.tar.gz`), '-C', folder])
  const at = (path) => join(folder, path)
  return { at, home: at('workspace'), expected: JSON.parse(readFileSync(at('expected.json'), 'utf8')) }
}

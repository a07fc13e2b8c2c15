// Tells by what a test uses whether `npm test -- quick` can run it.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { ROOT } from './setting'

/** The built app, native TensorFlow, a process, and SQLite. */
const SET_UP = /\b(BUILT|lacksNative)\b|from '(node:child_process|#electron\/store\/(database|sqlite|workspace))'/
/** Every test imports it, and it only defines those names. */
const SETTING = join(ROOT, 'test', 'support', 'setting.ts')

function needsSetUp(file) {
  if (file === SETTING || !existsSync(file)) return false
  const text = readFileSync(file, 'utf8')
  const helpers = [...text.matchAll(/ from '(\.[^']*)'/g)].map(([, path]) => join(dirname(file), `${path}.ts`))
  return SET_UP.test(text) || helpers.some(needsSetUp)
}

export const testsThatNeedSetUp = () =>
  readdirSync(join(ROOT, 'test'), { recursive: true })
    .filter((name) => name.endsWith('.test.ts') && needsSetUp(join(ROOT, 'test', name)))
    .map((name) => `test/${name.replaceAll(sep, '/')}`)

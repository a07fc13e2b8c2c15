import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { formatSpread } from '#shared/format'
import { ROOT, scratch } from '../support/setting'
import { report } from '../support/targets'
import { reportWebGpu, WEBGPU_FLAGS } from './webgpu'

/** As in a plain shell, not in a script of this package. */
const plain = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_)|npm_config_(local_prefix|allow)|INIT_CWD|ELECTRON_)/.test(name),
  ),
)
const run = (program, args, cwd, env = {}) =>
  execFileSync(program, args, {
    cwd,
    env: { ...plain, ...env },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  })

function installAndTrain(what, source, isGlobal) {
  const prefix = scratch()
  const elsewhere = scratch()
  run('npm', ['install', ...(isGlobal ? ['--global'] : []), '--prefix', prefix, '--loglevel=error', source], elsewhere)
  const command = join(prefix, isGlobal ? 'bin' : 'node_modules/.bin', 'foldwise')
  const example = join(prefix, isGlobal ? 'lib' : '', 'node_modules', 'foldwise', 'examples', 'first-run.yaml')
  const env = { FOLDWISE_HOME: scratch(), FOLDWISE_CACHE: scratch() }
  const foldwise = (...args) => JSON.parse(run(command, [...args, '--json'], elsewhere, env))
  const { id, status, runtime, summary } = foldwise('train', example)
  const { manifest } = foldwise('export', id, '--format', 'savedmodel')
  report(
    `${what}, with an empty cache`,
    `${status} on ${runtime.backend} ${runtime.version} with ${formatSpread(summary.accuracy)}; exported and checked with ${manifest.check.runtime}`,
    'trains the example on the compiled kernels, and checks it with native TensorFlow',
    status === 'finished' && runtime.backend === 'kernels' && runtime.notice === null,
  )
  reportWebGpu(what, foldwise('train', ...WEBGPU_FLAGS))
}

export function pack() {
  const folder = scratch()
  const name = run('npm', ['pack', '--silent', '--pack-destination', folder], ROOT).trim()
  installAndTrain('The tarball of npm pack', join(folder, name), true)
}

/** Of what is committed. */
export const git = () => installAndTrain('A git URL', `git+${pathToFileURL(ROOT).href}`, false)

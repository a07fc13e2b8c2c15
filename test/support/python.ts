import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { cacheFolder } from '#electron/runtime/places'
import { findProgram } from '#electron/runtime/programs'
import { ROOT } from './setting'

const ENVIRONMENTS = {
  /** What the benchmark measures against, and what must read our volumes. */
  peers: {
    variable: 'FOLDWISE_PYTHON',
    packages: [
      'pytorch-cpu',
      'torchvision',
      'scikit-learn',
      'mlflow-skinny',
      'sqlalchemy',
      'alembic',
      'h5py',
      'nibabel',
      'tifffile',
    ],
  },
  /** What the models without gradients are measured against. conda-forge's aeon needs an older Python. */
  aeon: { variable: 'FOLDWISE_AEON_PYTHON', version: '3.11', packages: ['aeon', 'pytorch-cpu'] },
  /** The usual readers of a lab's files, which conversion is measured against. */
  formats: {
    variable: 'FOLDWISE_FORMATS_PYTHON',
    packages: [
      'mne-base',
      'wfdb',
      'pydicom',
      'scipy',
      'h5py',
      'pynrrd',
      'simpleitk',
      'pyarrow',
      'openpyxl',
      'pillow',
      'pandas<3',
      'pymatreader',
    ],
  },
  /** What the scripts of examples/ need. */
  examples: { variable: 'FOLDWISE_EXAMPLES_PYTHON', packages: ['scikit-learn', 'pandas'] },
  /** What must read our files, and write files that we read. */
  readers: {
    variable: 'FOLDWISE_READERS_PYTHON',
    packages: ['tensorflow-cpu', 'tensorboard', 'onnx', 'onnxruntime', 'scikit-learn', 'pandas'],
  },
}

/** The Python that the environment's variable names, else one made from conda-forge. */
export function pythonFor(name) {
  const { variable, version = '3.12', packages } = ENVIRONMENTS[name]
  if (process.env[variable]) return process.env[variable]
  const prefix = join(cacheFolder(), `python-${name}`)
  const python = join(prefix, 'bin', 'python')
  if (existsSync(python)) return python
  const client = findProgram(['micromamba', 'mamba', 'conda'])
  if (!client) throw new Error(`Set ${variable} to a Python with ${packages.join(', ')}, or put micromamba on PATH.`)
  const create = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge']
  execFileSync(client, [...create, `python=${version}`, 'numpy', ...packages], { stdio: 'inherit' })
  return python
}

/** Runs a script, named from the project's root, and returns what it prints. */
export const runPython = (name, script, args = [], options = {}) =>
  execFileSync(pythonFor(name), ['-B', join(ROOT, script), ...args], {
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
    stdio: ['ignore', 'pipe', 'pipe'],
    ...options,
  })

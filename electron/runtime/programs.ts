import { spawn } from 'node:child_process'
import { accessSync, constants, statSync } from 'node:fs'
import { basename, delimiter, join } from 'node:path'
import { keepTail } from '../process/exit'

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

/** The first of `names` that is on PATH. */
export function findProgram(names: readonly string[], env = process.env): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean)
  const suffix = process.platform === 'win32' ? '.exe' : ''
  return names.flatMap((name) => folders.map((folder) => join(folder, name + suffix))).find(isProgram)
}

export function findCompiler(env = process.env): string {
  const compiler = env.CXX || findProgram(['g++', 'c++', 'clang++'], env)
  if (!compiler) throw new Error('there is no C++ compiler on PATH; install g++ or clang++')
  return compiler
}

export interface RunOptions {
  env?: NodeJS.ProcessEnv
  cwd?: string
  signal?: AbortSignal
  /** Sees the output as it comes. */
  onOutput?: (text: string) => void
}

/** node-gyp ends with these, after the cause. */
const GYP_TRAILER = /^gyp ERR! (stack +at|System|command|cwd|node|not ok)/

const lastWordsOf = (output: string): string =>
  output
    .trim()
    .split('\n')
    .filter((line) => !GYP_TRAILER.test(line))
    .slice(-4)
    .join(' ')
    .replace(/\s+/g, ' ')

/** Never through a shell. Fails with the end of the program's output. */
export function runProgram(
  program: string,
  args: readonly string[],
  { env, cwd, signal, onOutput }: RunOptions = {},
): Promise<void> {
  return new Promise((resolve, reject) => {
    let output = ''
    const child = spawn(program, args, { env, cwd, signal, stdio: ['ignore', 'pipe', 'pipe'] })
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output = keepTail(output, text)
        onOutput?.(text)
      })
    }
    child.on('error', reject)
    child.on('close', (code) => {
      if (code === 0) resolve()
      else reject(new Error(`${basename(program)} failed: ${lastWordsOf(output)}`))
    })
  })
}

// Compiles better-sqlite3 for Node-API 8, for runtimes that are too old for the binaries it ships.
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { remove } from '#electron/files/disk'
import { nodeApiFlags, packageFolder } from '#electron/runtime/compile-binding'
import { findCompiler, runProgram } from '#electron/runtime/programs'
import { cachedSqlitePath, compiledSqlitePath } from '#electron/store/sqlite'

const ADDON_FLAGS = [
  '-std=c++20',
  '-fvisibility=hidden',
  '-DNAPI_DISABLE_CPP_EXCEPTIONS',
  '-DNODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS',
]

async function compile(source: string, target: string, header: string): Promise<void> {
  const compiler = findCompiler()
  const sqlite = join(source, 'deps', 'sqlite3')
  const gyp = readFileSync(join(source, 'deps', 'defines.gypi'), 'utf8')
  const defines = [...gyp.matchAll(/'((?:HAVE|SQLITE)_[^']+)'/g)].map(([, define]) => `-D${define}`)
  mkdirSync(dirname(target), { recursive: true })
  const work = mkdtempSync(join(dirname(target), 'work-'))
  try {
    const [object, addon] = [join(work, 'sqlite3.o'), join(work, 'addon.node')]
    await runProgram(compiler, [
      '-x',
      'c',
      '-O2',
      '-fPIC',
      '-fvisibility=hidden',
      '-w',
      ...defines,
      '-c',
      join(sqlite, 'sqlite3.c'),
      '-o',
      object,
    ])
    const includes = [`-I${sqlite}`, `-I${packageFolder('node-addon-api')}`, '-include', header]
    const link = process.platform === 'linux' ? ['-Wl,-Bsymbolic', '-ldl'] : []
    await runProgram(compiler, [
      ...ADDON_FLAGS,
      ...nodeApiFlags(),
      ...includes,
      join(source, 'src', 'better_sqlite3.cpp'),
      object,
      ...link,
      '-o',
      addon,
    ])
    renameSync(addon, target)
  } finally {
    remove(work)
  }
}

export async function installSqlite(header: string, say: (text: string) => void): Promise<void> {
  const [installed, cached] = [compiledSqlitePath(), cachedSqlitePath()]
  if (existsSync(installed)) return
  if (!existsSync(cached)) {
    say('SQLite: compiling it for this runtime, which takes about a minute\n')
    await compile(packageFolder('better-sqlite3'), cached, header)
  }
  try {
    mkdirSync(dirname(installed), { recursive: true })
    copyFileSync(cached, `${installed}.${process.pid}`)
    renameSync(`${installed}.${process.pid}`, installed)
  } catch {
    // The package's folder is not this user's to write to, so the copy in the cache will be used.
  }
}

// Compiles better-sqlite3 for Node-API 8, for runtimes that are too old for the binaries it ships.
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { removeTemporary, rename } from '#electron/files/disk'
import { nodeApiFlags, packageFolder } from '#electron/runtime/compile-binding'
import { compileWithGyp } from '#electron/runtime/gyp'
import { findCompiler, runProgram } from '#electron/runtime/programs'
import { cachedSqlitePath, compiledSqlitePath } from '#electron/store/sqlite'

const ADDON_DEFINES = ['NAPI_DISABLE_CPP_EXCEPTIONS', 'NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS']

const asFlags = (prefix: string, values: readonly string[]): string[] => values.map((value) => prefix + value)

/** Into `work`, whose path it gives. */
async function compileIn(work: string, source: string, header: string): Promise<string> {
  const sqlite = join(source, 'deps', 'sqlite3')
  const gyp = readFileSync(join(source, 'deps', 'defines.gypi'), 'utf8')
  const defines = [...gyp.matchAll(/'((?:HAVE|SQLITE)_[^']+)'/g)].map(([, define]) => define)
  const ofSqlite = join(sqlite, 'sqlite3.c')
  const ofAddon = join(source, 'src', 'better_sqlite3.cpp')
  const includes = [sqlite, packageFolder('node-addon-api')]
  const addon = join(work, 'addon.node')
  if (process.platform === 'win32') {
    const all = [...defines, ...ADDON_DEFINES]
    await compileWithGyp(
      { sources: [[ofSqlite], [header, ofAddon]], defines: all, includes, flags: ['/std:c++20'] },
      addon,
    )
    return addon
  }

  const compiler = findCompiler()
  const object = join(work, 'sqlite3.o')
  const asC = ['-x', 'c', '-O2', '-fPIC', '-fvisibility=hidden', '-w']
  await runProgram(compiler, [...asC, ...asFlags('-D', defines), '-c', ofSqlite, '-o', object])
  await runProgram(compiler, [
    ...['-std=c++20', '-fvisibility=hidden', ...asFlags('-D', ADDON_DEFINES), ...nodeApiFlags()],
    ...[...asFlags('-I', includes), '-include', header, ofAddon, object],
    ...(process.platform === 'linux' ? ['-Wl,-Bsymbolic', '-ldl'] : []),
    ...['-o', addon],
  ])
  return addon
}

async function compile(source: string, target: string, header: string): Promise<void> {
  mkdirSync(dirname(target), { recursive: true })
  const work = mkdtempSync(join(dirname(target), 'work-'))
  try {
    rename(await compileIn(work, source, header), target)
  } finally {
    removeTemporary(work)
  }
}

export async function installSqlite(header: string, say: (text: string) => void): Promise<void> {
  const installed = compiledSqlitePath()
  const cached = cachedSqlitePath()
  if (existsSync(installed)) return
  if (!existsSync(cached)) {
    say('SQLite: compiling it for this runtime, which takes about a minute\n')
    await compile(packageFolder('better-sqlite3'), cached, header)
  }
  try {
    mkdirSync(dirname(installed), { recursive: true })
    copyFileSync(cached, `${installed}.${process.pid}`)
    rename(`${installed}.${process.pid}`, installed)
  } catch {
    // The package's folder is not this user's to write to, so the copy in the cache will be used.
  }
}

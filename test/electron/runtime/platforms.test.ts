// What other systems need, as far as Linux can try it.
import { execFileSync } from 'node:child_process'
import { existsSync, lstatSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { ARCHIVES, tarFor } from '#electron/runtime/archive'
import { findCards, visibleCards } from '#electron/runtime/gpus'
import { compileWithGyp, findGyp } from '#electron/runtime/gyp'
import { sourcesFor } from '#electron/runtime/sources'
import { switchTensorflow } from '#electron/runtime/switch'
import { whyNotLoaded } from '#electron/trainer/engine/binding'
import { findElectron, sandboxAdvice } from '../../../build/electron.mjs'
import { MAINTAINER_SCRIPTS } from '../../../build/installers/linux.mjs'
import { fileWith, folderWith } from '../../support/data'
import { fakePrograms, TWO_CARDS } from '../../support/service'
import { lacks, scratch } from '../../support/setting'

test('a slice of a card, named in CUDA_VISIBLE_DEVICES, can be used', async () => {
  const slice = 'MIG-11111111-2222-5333-8444-555555555555'
  const env = { PATH: fakePrograms(TWO_CARDS), CUDA_VISIBLE_DEVICES: `${slice},1` }
  expect(visibleCards(await findCards(env), env).map(({ id }) => id)).toEqual([slice, 'GPU-bbbb'])
})

describe('on Windows', () => {
  test('no GPU build is offered, and none from conda-forge', async () => {
    const platform = 'win32-x64'
    const sources = sourcesFor({ platform, hasDriver: true, archives: ARCHIVES, folder: '' })
    expect(sources.map(({ title }) => title)).toEqual(["TensorFlow's archive, CPU build"])
    await expect(switchTensorflow({ to: 'gpu' }, { platform, env: {} })).rejects.toThrow(/only for Linux.*WSL 2/)
  })

  test("the system's own tar is used", () => {
    expect(tarFor({ SystemRoot: 'D:\\Windows' }, 'win32')).toBe('D:\\Windows\\System32\\tar.exe')
  })

  test('a missing C++ runtime is named', () => {
    const error = new Error('The specified module could not be found.')
    expect(whyNotLoaded(error, { SystemRoot: scratch() })).toContain('Visual C++ Redistributable')
    expect(whyNotLoaded(error, { SystemRoot: folderWith({ 'System32/msvcp140_1.dll': '' }) })).toBe(error.message)
  })

  test('node-gyp is found without npm, and a missing Python is named', () => {
    expect(existsSync(findGyp({ PYTHON: 'python3' }))).toBe(true)
    expect(() => findGyp({ PATH: scratch() })).toThrow('needs Python 3')
  })

  const prefix = join(process.execPath, '..', '..')
  test.skipIf(lacks("Node's headers", existsSync(join(prefix, 'include', 'node'))))(
    'node-gyp compiles an addon',
    async () => {
      const source = fileWith(
        'answer.cc',
        '#include <node_api.h>\nNAPI_MODULE_INIT() { napi_value made; napi_create_int32(env, ANSWER, &made); return made; }',
      )
      const addon = join(source, '..', 'answer.node')
      const env = { PATH: process.env.PATH, npm_config_nodedir: prefix }
      await compileWithGyp({ sources: [[source]], defines: ['ANSWER=42'], includes: [] }, addon, { env })
      expect(createRequire(import.meta.url)(addon)).toBe(42)
    },
  )
})

describe('under AppArmor', () => {
  test('npm start says how to allow the sandbox', () => {
    expect(sandboxAdvice('/a [b]/electron', fileWith('setting', '1\n'))).toContain(
      'profile foldwise-checkout "/a \\[b\\]/electron" flags=(unconfined) {\n  userns,',
    )
    expect(sandboxAdvice('/electron', fileWith('setting', '0\n'))).toBe('')
  })

  test.runIf(process.platform === 'linux').each([
    ['can', 0],
    ['cannot', 1],
  ])('the .deb installs its profile only if AppArmor can read it, and it %s', (_, status) => {
    const root = folderWith({ 'etc/apparmor.d/other': '' })
    const env = { DPKG_ROOT: root, PATH: `${fakePrograms({ apparmor_parser: `exit ${status}` })}:${process.env.PATH}` }
    const isInstalledAfter = (script, action) => {
      execFileSync('sh', ['-c', MAINTAINER_SCRIPTS[script], script, action], { env })
      return lstatSync(join(root, 'etc/apparmor.d/foldwise'), { throwIfNoEntry: false }) !== undefined
    }
    expect(isInstalledAfter('postinst', 'configure')).toBe(status === 0)
    expect(isInstalledAfter('prerm', 'remove')).toBe(false)
  })
})

test("Electron's download is told of a proxy, and its failure is given with the cause", () => {
  const failing = fileWith('failing.cjs', 'throw new Error(`no route; proxy: ${process.env.ELECTRON_GET_USE_PROXY}`)')
  const { fault } = findElectron({ NODE_OPTIONS: `--require ${failing}`, HTTPS_PROXY: 'http://127.0.0.1:9' })
  expect(fault).toContain('(Error: no route; proxy: 1). Check the proxy')
})

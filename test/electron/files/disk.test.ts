import { expect, test } from 'vitest'
import { whenNotBusy } from '#electron/files/disk'

function failing(times, code) {
  let calls = 0
  return () => {
    if (calls++ < times) throw Object.assign(new Error(code), { code })
  }
}

test('on Windows, a rename waits for a file that another process has open', () => {
  expect(() => whenNotBusy(failing(3, 'EPERM'), 'win32')).not.toThrow()
  expect(() => whenNotBusy(failing(1, 'ENOENT'), 'win32')).toThrow('ENOENT')
  expect(() => whenNotBusy(failing(1, 'EPERM'), 'linux')).toThrow('EPERM')
})

import { expect, test } from 'vitest'
import { codeOf } from '#electron/files/disk'
import { Layout } from '#electron/store/layout'
import { explainStorage } from '#electron/store/refusals'
import { failed, fromFailure, InputError, toFailure, traceOfFailure, withoutStacks } from '#shared/errors'

const systemError = (code) => Object.assign(new Error('des mots quelconques'), { code })
const crossed = (error) => fromFailure(JSON.parse(JSON.stringify(toFailure(error))))

test('an error crosses a process boundary with its code, its cause and its stack', () => {
  const error = new InputError('Gone.', { code: 'data-not-found', formMessage: 'Away.', cause: systemError('ENOENT') })
  const arrived = crossed(crossed(error.prefixed('Run a: ')))
  expect(arrived).toBeInstanceOf(InputError)
  expect(arrived).toMatchObject({ code: 'data-not-found', message: 'Run a: Gone.', formMessage: 'Run a: Away.' })
  expect(arrived.cause.stack).toBe(error.stack)
  expect(codeOf(arrived.cause.cause)).toBe('ENOENT')
  expect(traceOfFailure(toFailure(arrived))).toContain(`Caused by ${error.cause.stack}`)
  expect(JSON.stringify(withoutStacks(toFailure(arrived)))).not.toContain('errors.test')
})

test('a chain of causes that goes round can be sent', () => {
  const error = new Error('Round.')
  error.cause = error
  expect(crossed(error).cause.message).toBe('Round.')
})

test.each([
  ['ENOSPC', 'disk-full'],
  ['SQLITE_FULL', 'disk-full'],
  ['SQLITE_CORRUPT_INDEX', 'damaged-database'],
  ['EIO', 'internal'],
])('%s is told by its code as %s, however deep it lies', (systemCode, code) => {
  const outcome = failed(crossed(new Error('Outer.', { cause: systemError(systemCode) })))
  expect(explainStorage(new Layout('/workspace'), outcome).error.code).toBe(code)
})

import { expect, test } from 'vitest'
import { Witness } from '#electron/process/exit'

const STACK = ' 1: 0xb8d0a3 node::Abort()\n'.repeat(400)

test.each([
  [{ signal: 'SIGTRAP' }, '', 0, 'a check in native code failed (SIGTRAP).'],
  [{ signal: 'SIGKILL' }, '', 0, 'it was killed from outside Foldwise (SIGKILL).'],
  [{ signal: 'SIGKILL' }, '', 1, 'the system ran out of memory and killed it (SIGKILL).'],
  [{ signal: 'SIGSEGV' }, '', 1, 'it crashed in native code (SIGSEGV).'],
  [{ signal: 'SIGABRT' }, `FATAL ERROR: JavaScript heap out of memory\n${STACK}`, 0, 'it ran out of memory (SIGABRT).'],
  [{ signal: 'SIGABRT' }, 'Check failed: shape', 0, 'native code gave up (SIGABRT).'],
  [{ code: 0xc0000005 | 0 }, '', 0, 'it crashed in native code (status 0xc0000005).'],
  [{ code: 0xe0000008 }, '', 0, 'it ran out of memory (status 0xe0000008).'],
  [{ code: 3 }, '', 0, 'it exited with status 3.'],
])('a death is told as what it was: %o', (exit, output, memoryKills, cause) => {
  const counts = [5, 5 + memoryKills]
  const witness = new Witness(() => counts.shift())
  witness.hear(output)
  expect(witness.describe({ code: null, signal: null, ...exit }).split(' Its last output')[0]).toBe(cause)
})

// The question comes before there is a window, where Playwright cannot reach it, so the system's dialog is a stand-in.
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openOrRepair } from '#electron/main/repair'
import { hostWith } from '#electron/service/service'
import { clientFor } from '#shared/api/transport'
import { commandLine } from '../../support/cli'
import { fileWith } from '../../support/data'

const { showMessageBoxSync } = vi.hoisted(() => ({ showMessageBoxSync: vi.fn() }))
vi.mock('electron', () => ({ dialog: { showMessageBoxSync } }))

test('the app asks before it rebuilds a lost database, and changes nothing if the answer is no', async () => {
  const cli = commandLine()
  const [{ id }] = await cli.json('import', fileWith('log.csv', 'epoch,loss\n0,1.5\n'))
  const database = join(cli.home, 'foldwise.db')
  rmSync(database)
  function openAnswering(button) {
    showMessageBoxSync.mockImplementation(({ buttons }) => buttons.indexOf(button))
    return openOrRepair(hostWith(undefined, { FOLDWISE_HOME: cli.home }), () => undefined)
  }
  expect(openAnswering('Quit')).toBeUndefined()
  expect(existsSync(database)).toBe(false)

  const service = openAnswering('Rebuild')
  onTestFinished(service.close)
  expect((await clientFor(service.call).listRuns({})).runs).toMatchObject([{ id }])
  expect(showMessageBoxSync.mock.lastCall[0].detail).toContain('Restored 1 run')
})

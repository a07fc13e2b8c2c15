// The question comes before there is a window, where Playwright cannot reach it, so the system's dialog is a stand-in.
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openOrRepair } from '#electron/main/repair'
import { childLauncher } from '#electron/process/child-launcher'
import { hostWith } from '#electron/service/host'
import { RemoteService } from '#electron/service/remote'
import { clientFor } from '#shared/api/transport'
import { commandLine } from '../../support/cli'
import { fileWith } from '../../support/data'
import { BUILT } from '../../support/setting'

const { showMessageBoxSync } = vi.hoisted(() => ({ showMessageBoxSync: vi.fn() }))
vi.mock('electron', () => ({ dialog: { showMessageBoxSync } }))

test('the app asks before it rebuilds a lost database, and changes nothing if the answer is no', async () => {
  const cli = commandLine()
  const [{ id }] = await cli.json('import', fileWith('log.csv', 'epoch,loss\n0,1.5\n'))
  const database = join(cli.home, 'foldwise.db')
  rmSync(database)
  const service = new RemoteService(hostWith(childLauncher(BUILT), { FOLDWISE_HOME: cli.home }), {})
  onTestFinished(() => service.close())
  function openAnswering(button) {
    showMessageBoxSync.mockImplementation(({ buttons }) => buttons.indexOf(button))
    return openOrRepair(service, () => undefined)
  }
  expect(await openAnswering('Quit')).toBe(false)
  expect(existsSync(database)).toBe(false)

  expect(await openAnswering('Rebuild')).toBe(true)
  expect((await clientFor(service.call).listRuns({})).runs).toMatchObject([{ id }])
  expect(showMessageBoxSync.mock.lastCall[0].detail).toContain('Restored 1 run')
})

// The service as a process of its own, as the desktop app runs it.
import { offering, remote } from '../process/channel'
import { linkToParent } from '../process/link'
import type { ServiceHost, ServiceProcess } from './remote'
import { openService, type Service } from './service'
import { repairWorkspace } from './workspace/repair'

// A system that shuts down tells every process at once. The app then closes the service, which saves its runs.
process.on('SIGTERM', () => undefined)

let opened: Service | undefined

function current(): Service {
  if (!opened) throw new Error('The service was called before it had opened the workspace.')
  return opened
}

const link = linkToParent(
  offering<ServiceProcess>({
    open(facts) {
      const service = openService({ ...facts, launcher: link.launcher }, { hasWorkers: true })
      const host = remote<ServiceHost>(link.call)
      opened = service
      service.onChange(() => void host('changed', { ownRuns: service.ownRuns(), troubles: service.troubles() }))
      return { ownRuns: [], troubles: service.troubles() }
    },
    repair: repairWorkspace,
    call: ({ name, input }, options) => current().call(name, input, options),
    close: async () => opened?.close(),
  }),
)

// A call worker: answers long calls beside the service, with the same handlers and a connection of its own.
import { dispatcherFor, type CallContext, type CallOptions, type Transport } from '#shared/api/transport'
import { offering, remote } from '../../process/channel'
import { linkToParent } from '../../process/link'
import { Workspace } from '../../store/workspace'
import type { Central } from '../central'
import type { HostFacts } from '../host'
import { Devices } from '../system/devices'
import { handlersFor } from './handlers'
import type { CallWorker } from './pool'

let dispatch: Transport | undefined

function open(facts: HostFacts): void {
  const host = { ...facts, launcher: link.launcher }
  const workspace = new Workspace(host.workspace)
  const service = remote<Central>(link.call)
  const following = ({ signal, report }: CallContext): CallOptions => ({ signal, onProgress: report })
  const central: Central = {
    takeRuns: (runs) => service('takeRuns', runs),
    interruptOrphans: () => service('interruptOrphans', null),
    convert: (conversion, call) => service('convert', conversion, following(call)),
    isCopyWhole: (check, call) => service('isCopyWhole', check, following(call)),
    findGpus: () => service('findGpus', null),
    listPartitions: () => service('listPartitions', null),
  }
  const devices = new Devices(host, {
    gpus: () => central.findGpus(null),
    partitions: () => central.listPartitions(null),
  })
  dispatch = dispatcherFor((call) => handlersFor({ host, workspace, devices, central }, call))
}

const link = linkToParent(
  offering<CallWorker>({
    open,
    call({ name, input }, options) {
      if (!dispatch) throw new Error('The worker was called before it had opened the workspace.')
      return dispatch(name, input, options)
    },
  }),
)

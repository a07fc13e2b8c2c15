// The calls that apply a trained model or hand it over.
import type { Handlers } from '#shared/api/transport'
import type { ServiceContext } from '../context'
import { exportRun, planExport, predictWith, taskOfModel, type Shipping } from './export'

export function modelHandlers(
  context: ServiceContext,
): Pick<Handlers, 'exportRun' | 'checkExport' | 'readModelTask' | 'predict'> {
  const { host, workspace, devices } = context
  const shipping = (signal: AbortSignal): Shipping => ({ host, workspace, native: devices.native, closing: signal })

  return {
    exportRun: (request, { signal }) => exportRun(shipping(signal), request),
    checkExport(request, { signal }) {
      planExport(shipping(signal), request)
      return null
    },
    readModelTask: (request, { signal }) => taskOfModel(shipping(signal), request),
    predict: (request, { signal }) => predictWith(shipping(signal), request),
  }
}

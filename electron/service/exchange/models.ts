// The calls that apply a trained model or hand it over.
import type { modelCalls } from '#shared/api/model-calls'
import type { HandlersOf } from '#shared/api/transport'
import type { ServiceContext } from '../context'
import { exportRun, planExport } from './export'
import { modelFor, predictWith, taskOfModel } from './predict'
import { shippingFor, type Shipping } from './shipping'

export function modelHandlers(context: ServiceContext): HandlersOf<typeof modelCalls> {
  const shipping = (signal: AbortSignal): Shipping => shippingFor(context, signal)

  return {
    exportRun: (request, { signal }) => exportRun(shipping(signal), request),
    checkExport(request, { signal }) {
      planExport(shipping(signal), request)
      return null
    },
    readModelTask: (request, { signal }) => taskOfModel(shipping(signal), request),
    describeModel(request, { signal }) {
      const { task, data } = modelFor(shipping(signal), request).target.settings
      return { task, data }
    },
    predict: (request, { signal }) => predictWith(shipping(signal), request),
  }
}

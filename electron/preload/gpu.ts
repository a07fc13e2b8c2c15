// All that the GPU host's page does: answers a trainer's calls with Chromium's WebGPU.
import { ipcRenderer } from 'electron'
import { outcomeOf } from '#shared/errors'
import type { Request } from '../gpu/calls'
import { serve } from '../gpu/serve'

const calls = serve((globalThis as unknown as { navigator: { gpu: GPU } }).navigator.gpu)

ipcRenderer.on('gpu', (_event, { name, input }: Request) => {
  void outcomeOf<unknown>(() => calls[name](input as never)).then((outcome) => ipcRenderer.send('gpu', outcome))
})

// All that the GPU host's page does: answers a trainer's calls with Chromium's WebGPU.
import { ipcRenderer } from 'electron'
import { serve } from '../gpu/serve'
import { Channel, offering, type ChannelMessage } from '../process/channel'

const { gpu } = (globalThis as unknown as { navigator: { gpu: GPU } }).navigator
const channel = new Channel((message) => ipcRenderer.send('gpu', message), offering(serve(gpu)))
ipcRenderer.on('gpu', (_event, message: ChannelMessage) => channel.receive(message))

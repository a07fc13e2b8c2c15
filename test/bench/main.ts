// `npm run bench [-- CHECK...]`. Leave the machine alone while it runs.
import { measure } from '../support/targets'
import { conversion } from './conversion/index'
import { gpuArchive, onGpu } from './gpu/index'
import { history } from './history'
import { innerLoops } from './kernels'
import { manyClasses } from './many-classes'
import { memory } from './memory'
import { besideAeon, largeBlend } from './methods'
import { overhead } from './overhead'
import { reading } from './reading'
import { responsiveness } from './responsiveness'
import { augmentation, large } from './signals'
import { steps } from './steps'
import { timeLeft } from './time-left'
import { largeVolumes } from './volumes'
import { wholeJob } from './whole-job'

await measure({
  aeon: besideAeon,
  kernels: innerLoops,
  'large-blend': largeBlend,
  steps,
  gpu: onGpu,
  'gpu-archive': gpuArchive,
  job: wholeJob,
  overhead,
  'time-left': timeLeft,
  memory,
  history,
  responsiveness,
  reading,
  conversion,
  'many-classes': manyClasses,
  large,
  augmentation,
  'large-volume': largeVolumes,
})

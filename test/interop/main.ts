// `npm run interop [-- CHECK...]`: other programs read what Foldwise writes, and write what it reads.
import { measure } from '../support/targets'
import { checkConversations } from './conversations'
import { scikitLearn, tensorboard } from './exchange'
import { checkExports } from './exports'
import { volumes } from './volumes'

await measure({
  conversations: checkConversations,
  exports: checkExports,
  tensorboard,
  'scikit-learn': scikitLearn,
  volumes,
})

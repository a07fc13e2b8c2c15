// The importer process: reads other people's files, away from the process that has to stay responsive.
import { outcomeOf } from '#shared/errors'
import { connectToParent } from '../process/port'
import { readImport, type ImportRequest } from './import'

const service = connectToParent<ImportRequest, unknown>()
service.onMessage((request) => void outcomeOf(() => readImport(request)).then((outcome) => service.send(outcome)))

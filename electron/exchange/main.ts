// The importer process: reads other people's files, away from the process that has to stay responsive.
import { outcomeOf } from '#shared/errors'
import { connectToLab } from '../process/port'
import { readImport, type ImportRequest } from './import'

const lab = connectToLab<ImportRequest, unknown>()
lab.onMessage((request) => void outcomeOf(() => readImport(request)).then((outcome) => lab.send(outcome)))

import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Parsed, Result } from '#shared/api/contract'
import type { HandlersOf } from '#shared/api/transport'
import { InputError } from '#shared/errors'
import { FIGURE_WIDTHS } from '#shared/figures/figure'
import type { reportCalls } from '#shared/report/calls'
import { CAPTIONS_FILE, captionsOf, figureFilesOf } from '#shared/report/figures/files'
import { renderReport } from '#shared/report/formats'
import { newFolderFor } from '../../files/output'
import type { Workspace } from '../../store/workspace'
import type { ServiceContext } from '../context'
import { publish } from '../exchange/outputs'
import { gatherContents } from './contents'

async function writeFigures(workspace: Workspace, request: Parsed<'writeFigures'>): Promise<Result<'writeFigures'>> {
  const { width } = request
  const path = newFolderFor(request.path)
  const millimetres = typeof width === 'number' ? width : FIGURE_WIDTHS[width].millimetres
  const files = figureFilesOf(gatherContents(workspace, request), millimetres)
  if (files.length === 0) throw new InputError('There is nothing to draw: no score and no curve.')
  await publish(workspace, path, (aside) => {
    mkdirSync(aside)
    for (const { name, text } of files) writeFileSync(join(aside, name), text)
    writeFileSync(join(aside, CAPTIONS_FILE), captionsOf(files))
  })
  return { path, millimetres, figures: files.map(({ name, caption }) => ({ name, caption })) }
}

export const reportHandlers = ({ workspace }: ServiceContext): HandlersOf<typeof reportCalls> => ({
  writeReport: (request) => renderReport(gatherContents(workspace, request), request.format, request.table),
  writeFigures: (request) => writeFigures(workspace, request),
})

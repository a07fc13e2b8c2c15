// What `doctor` asks. It opens no service, since it is needed most when the workspace cannot be opened.
import { messageOf } from '#shared/errors'
import { listSome, plural } from '#shared/format'
import type { AdapterReport } from '#shared/api/adapters'
import type { FamilyName, SelfTestRow } from '#shared/api/self-test'
import type { SystemReport } from '#shared/api/system'
import { findAppExecutable } from '../../runtime/app-executable'
import { renewCopiedBinding } from '../../runtime/install'
import { examineDatabase, whyNotWritable } from '../../store/examine'
import { Layout } from '../../store/layout'
import { damagedDatabase, lostDatabase, notWritable } from '../../store/refusals'
import { describeAdapters } from './adapters'
import { Devices } from './devices'
import type { Host } from '../host'
import { selfTest } from './self-test'
import { describeSystem } from './system'

function* problemsOf(layout: Layout): Generator<string> {
  const obstacle = whyNotWritable(layout)
  if (obstacle) yield notWritable(layout, obstacle).message
  const database = examineDatabase(layout.databasePath)
  const onDisk = layout.runsOnDisk()
  if (database.state === 'empty' && onDisk.length > 0) yield lostDatabase(layout, onDisk.length).message
  if (database.state === 'damaged') yield damagedDatabase(layout.databasePath, database.cause).message
  if (database.state === 'unreadable') yield `The database could not be checked: ${database.cause}.`
  if (database.state !== 'whole') return

  const known = new Set(database.runs)
  const unknown = onDisk.filter((id) => !known.has(id))
  if (unknown.length > 0) {
    yield `The database does not know ${plural(unknown.length, 'folder')} in ${layout.runsFolder}: ${listSome(unknown)}. "repair" adds those that it can.`
  }
  if (database.damagedRuns.length > 0) {
    yield `The database's entries for these runs are damaged: ${listSome(database.damagedRuns)}. "repair" restores them from their folders.`
  }
}

function findProblems(workspace: string): string[] {
  const problems: string[] = []
  try {
    for (const problem of problemsOf(new Layout(workspace))) problems.push(problem)
  } catch (error) {
    problems.push(`The workspace could not be read: ${messageOf(error)}.`)
  }
  return problems
}

export interface Doctor {
  readSystem(): Promise<SystemReport & { webgpu: AdapterReport; problems: string[] }>
  selfTest(model: FamilyName): Promise<SelfTestRow[]>
}

export function doctorFor(own: Host): Doctor {
  renewCopiedBinding(own)
  const host = { ...own, app: findAppExecutable(own.built, own.env) }
  const devices = new Devices(host)
  return {
    readSystem: async () => ({
      ...(await describeSystem(host, devices)),
      webgpu: await describeAdapters(host, devices),
      problems: findProblems(host.workspace),
    }),
    selfTest: (model) => selfTest(host, devices, model, new AbortController().signal),
  }
}

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { InvalidArgumentError, Option, type Command } from 'commander'
import { FAMILIES, SELF_TEST_COLUMNS, selfTestCells, type FamilyName, type SelfTestRow } from '#shared/api/self-test'
import { describeRepair, type RuntimeChoice } from '#shared/api/system'
import { keysOf } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { absolutePath, statOf } from '../../files/disk'
import { workspaceFolder } from '../../runtime/places'
import { doctorFor } from '../../service/system/doctor'
import { repairWorkspace } from '../../service/workspace/repair'
import { RENDERER_FOLDER } from '../../web/assets'
import { detach, isDetached, reportBack } from '../detach'
import { DETACH_HELP } from '../follow'
import { startServer, type RunningServer } from '../serve/server'
import { tokenOf } from '../serve/token'
import { answer, cliHost, EXIT, interruption, tell, unlessInterrupted, withService } from '../session'
import { systemText } from '../system-text'
import { columns, paragraphs, warningLines } from '../text'

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) {
    throw new InvalidArgumentError('A port is a whole number up to 65535.')
  }
  return Number(text)
}

interface ServeOptions {
  port?: number
  detach?: boolean
  newToken?: boolean
}

type Address = Omit<RunningServer, 'close'>

function announce(command: Command, address: Address & { pid: number | undefined }, howToEnd: string): void {
  answer(command, address, ({ url }) => url)
  tell(
    `Open that address in a browser. From another machine, first: ssh -L ${address.port}:127.0.0.1:${address.port} THIS-MACHINE`,
  )
  tell(`${howToEnd} ends the server, after saving and stopping its runs.`)
}

async function serveDetached(command: Command): Promise<void> {
  const { value, pid } = await detach<Address>()
  announce(command, { ...value, pid }, `"kill ${pid}"`)
}

const serve = ({ port, newToken }: ServeOptions, command: Command): Promise<void> =>
  withService(
    async (api, service) => {
      const stop = interruption()
      const { close, ...address } = await startServer(
        service,
        RENDERER_FOLDER,
        tokenOf(workspaceFolder(), newToken),
        port,
      )
      try {
        // A detached server's output goes to a log, which is no place for the token.
        if (isDetached) reportBack({ ok: true, value: address })
        else announce(command, { ...address, pid: process.pid }, 'Ctrl-C')
        const { notice } = (await api.readSystem({})).tensorflow
        if (notice) tell(warningLines([], notice))
        if (!stop.aborted) await once(stop, 'abort')
      } finally {
        close()
      }
    },
    { hasWorkers: true },
  )

async function doctor({ selfTest }: { selfTest?: true | FamilyName[] }, command: Command): Promise<void> {
  const examiner = doctorFor(cliHost())
  const system = await examiner.readSystem()
  const text = paragraphs(systemText(system), system.problems.map((problem) => `Problem: ${problem}`).join('\n'))
  if (!selfTest) return answer(command, system, () => text)
  const rows: SelfTestRow[] = []
  for (const model of selfTest === true ? keysOf(FAMILIES) : selfTest) {
    tell(`Testing ${model} in ${system.tensorflow.checkedIn.at(-1) ?? 'Node'}…`)
    rows.push(...(await examiner.selfTest(model)))
  }
  const table = columns([SELF_TEST_COLUMNS, ...rows.map(selfTestCells)])
  answer(command, { ...system, selfTest: rows }, () => paragraphs(text, table))
  if (rows.some(({ ok }) => !ok)) process.exitCode = EXIT.failed
}

const switchRuntime = (build: string, _: unknown, command: Command): Promise<void> =>
  withService(async (api, service) => {
    let told = 0
    const timer = setInterval(() => {
      void api.readSwitch({}).then((lines) => {
        for (; lines && told < lines.length; told++) tell(lines[told])
      })
    }, 200)
    const choice: RuntimeChoice = build === 'gpu' || build === 'cpu' ? { to: build } : { to: 'folder', folder: build }
    const done = await unlessInterrupted(service, interruption(), () => api.switchRuntime(choice)).finally(() =>
      clearInterval(timer),
    )
    if (done !== undefined) answer(command, await api.readSystem({}), systemText)
  })

/** The installed command runs in the app's own executable, as plain Node. */
function openApp(path: string | undefined): void {
  if (!process.versions.electron) {
    throw new InputError(
      'This install has no desktop app. "serve" gives the same window in a browser, and in a checkout "npm start" opens the app.',
    )
  }
  if (path !== undefined) statOf(path)
  // Chromium's sandbox refuses to run as root, so only root goes without it.
  const args = [
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(path === undefined ? [] : [absolutePath(path)]),
  ]
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined }
  spawn(process.execPath, args, { env, detached: true, stdio: 'ignore' }).unref()
}

export function addSystemCommands(program: Command): void {
  program
    .command('doctor')
    .description('say which TensorFlow and which devices are in use and why, and check the workspace')
    .addOption(
      new Option(
        '--self-test [models...]',
        'also train each family of models for a few steps on each GPU, against the CPU',
      ).choices(keysOf(FAMILIES)),
    )
    .action(doctor)

  program
    .command('repair')
    .description("rebuild a lost or damaged database, or a run's damaged entry, from the runs' folders")
    .action((_: unknown, command: Command) => answer(command, repairWorkspace(workspaceFolder()), describeRepair))

  program
    .command('runtime')
    .description('switch to another build of TensorFlow, keeping the old one if the new one fails')
    .argument('<build>', 'gpu, cpu, or a folder with the lib/ and include/ of libtensorflow')
    .action(switchRuntime)

  program
    .command('open [path]')
    .description('open the desktop app, on an experiment, a dataset, an export or something to import')
    .action(openApp)

  program
    .command('serve')
    .description('serve the window to a browser, on this machine or through an SSH tunnel')
    .option(
      '--port <number>',
      'the port to listen on; 0 for any (default: 7310, or any free port if that is taken)',
      parsePort,
    )
    .option('--detach', DETACH_HELP)
    .option('--new-token', 'replace the token, which otherwise stays the same from one start to the next')
    .action((options: ServeOptions, command: Command) =>
      options.detach && !isDetached ? serveDetached(command) : serve(options, command),
    )
}

// A real Slurm of one node on loopback, with a key, ports and folders of its own.
import { execFileSync, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { hostname, userInfo } from 'node:os'
import { join } from 'node:path'
import { findProgram } from '#electron/runtime/programs'
import { lacks, scratch, until } from './setting'

const PATH = `${process.env.PATH}:/usr/sbin`

export const lacksSlurm = () =>
  lacks(
    'Slurm and MUNGE',
    ['slurmctld', 'slurmd', 'sbatch', 'munged'].every((name) => findProgram([name], { PATH })),
  )

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'))
  await Promise.all(servers.map((server) => once(server, 'listening')))
  const ports = servers.map((server) => server.address().port)
  await Promise.all(servers.map((server) => once(server.close(), 'close')))
  return ports
}

export async function startSlurm({ cpus = 2 } = {}) {
  const folder = scratch()
  const [ofController, ofNode] = await freePorts(2)
  const host = hostname().split('.')[0]
  const user = userInfo().username
  const at = (name) => join(folder, name)
  const settings = {
    ClusterName: 'test',
    SlurmctldHost: `${host}(127.0.0.1)`,
    SlurmctldPort: ofController,
    SlurmdPort: ofNode,
    CommunicationParameters: 'NoCtldInAddrAny,NoInAddrAny',
    SlurmUser: user,
    SlurmdUser: user,
    // A requeued job waits until its credential has expired, which usually takes two minutes.
    AuthInfo: `socket=${at('munge.socket')},cred_expire=5`,
    ProctrackType: 'proctrack/linuxproc',
    TaskPlugin: 'task/none',
    MailProg: '/bin/true',
    SelectType: 'select/cons_tres',
    SelectTypeParameters: 'CR_CPU',
    SchedulerParameters: 'sched_interval=1,batch_sched_delay=0,sched_min_interval=0',
    SlurmdParameters: 'config_overrides',
    StateSaveLocation: at('state'),
    SlurmdSpoolDir: at('spool'),
    SlurmctldPidFile: at('slurmctld.pid'),
    SlurmdPidFile: at('slurmd.pid'),
    NodeName: `${host} NodeAddr=127.0.0.1 CPUs=${cpus} RealMemory=4096`,
    PreemptType: 'preempt/partition_prio',
    PreemptMode: 'CANCEL',
    PartitionName: [
      `main Nodes=${host} Default=YES MaxTime=INFINITE`,
      `closed Nodes=${host} State=DOWN`,
      `urgent Nodes=${host} PriorityTier=2 PreemptMode=OFF`,
    ].join('\nPartitionName='),
  }
  for (const name of ['state', 'spool']) mkdirSync(at(name))
  writeFileSync(
    at('slurm.conf'),
    Object.entries(settings)
      .map((entry) => `${entry.join('=')}\n`)
      .join(''),
  )
  writeFileSync(at('munge.key'), randomBytes(128), { mode: 0o600 })

  const env = { SLURM_CONF: at('slurm.conf') }
  const options = { env: { ...process.env, ...env, PATH } }
  const run = (program, ...args) => execFileSync(program, args, { ...options, encoding: 'utf8' }).trim()
  const daemons = []
  const start = (program, ...args) => daemons.unshift(spawn(program, args, { ...options, stdio: 'ignore' }))
  const files = ['key', 'pid', 'seed'].map((kind) => `--${kind}-file=${at(`munge.${kind}`)}`)
  start('munged', '--foreground', '--force', `--socket=${at('munge.socket')}`, ...files)
  await until('MUNGE', () => existsSync(at('munge.socket')))
  start('slurmctld', '-D', '-c')
  start('slurmd', '-D', '-N', host)
  await until('an idle node', () => run('sinfo', '--noheader', '--partition=main', '--format=%T') === 'idle')

  /** As `id state`, for those that have not ended. */
  const jobs = () => run('squeue', '--noheader', '--array', '--format=%i %T').split('\n').filter(Boolean)
  async function stop() {
    try {
      run('scancel', `--user=${user}`)
      await until('the jobs to end', () => jobs().length === 0)
    } finally {
      for (const daemon of daemons) if (daemon.kill()) await once(daemon, 'exit')
    }
  }
  return { env, run, jobs, stop }
}

// Why a worker is gone. A lack of memory is named only on evidence, since the advice that follows from it cures nothing else.
import { readFileSync } from 'node:fs'

export interface Exit {
  code: number | null
  signal: string | null
}

const KEPT_OUTPUT = 4000
/** TensorFlow's own notices, which explain nothing. */
const CHATTER = /^(I\d{4} |WARNING: All log messages before|\d{4}-\d\d-\d\d [\d:.]+ I )/
/** The last words of V8, of C++ and of Chromium's allocator. */
const OUT_OF_MEMORY_WORDS =
  /(heap|process) out of memory|OOM error in V8|std::bad_alloc|\] Out of memory|Fatal \w+ out of memory|Fatal error in V8: .*(heap|OOM)/

const CAUSES = {
  crash: 'it crashed in native code',
  check: 'a check in native code failed',
  instruction: 'it met an instruction that this processor lacks, or a check in native code failed',
  memory: 'it ran out of memory',
}

const SIGNAL_CAUSES: Partial<Record<string, string>> = {
  SIGKILL: 'it was killed from outside Foldwise',
  SIGTERM: 'it was told to end from outside Foldwise',
  SIGSEGV: CAUSES.crash,
  SIGBUS: CAUSES.crash,
  SIGFPE: CAUSES.crash,
  SIGABRT: 'native code gave up',
  SIGILL: CAUSES.instruction,
  SIGTRAP: CAUSES.check,
  SIGXCPU: "it used up the processor time that this machine's limits allow",
}

/** Windows has no signals, and ends a process with one of these. The last is Chromium's own. */
const WINDOWS_CAUSES: Partial<Record<number, string>> = {
  0x80000003: CAUSES.check,
  0xc0000005: CAUSES.crash,
  0xc0000017: CAUSES.memory,
  0xc000001d: CAUSES.instruction,
  0xc0000135: 'a library that it needs is missing',
  0xc0000374: CAUSES.crash,
  0xc0000409: 'native code gave up',
  0xe0000008: CAUSES.memory,
}

export const keepTail = (output: string, more: string): string => (output + more).slice(-KEPT_OUTPUT)

export const lastLinesOf = (output: string): string =>
  keepTail('', output)
    .split('\n')
    .filter((line) => line.trim() !== '' && !CHATTER.test(line))
    .slice(-5)
    .join('\n')

/** How many processes Linux has killed for lack of memory since it started. Other systems do not say. */
export function countMemoryKills(): number {
  try {
    return Number(/^oom_kill (\d+)/m.exec(readFileSync('/proc/vmstat', 'utf8'))?.[1] ?? 0)
  } catch {
    return 0
  }
}

/** Gathers, over a worker's life, what could explain its end. */
export class Witness {
  private output = ''
  private hasNamedMemory = false
  private readonly memoryKillsBefore: number

  constructor(private readonly memoryKills = countMemoryKills) {
    this.memoryKillsBefore = memoryKills()
  }

  hear(text: string): void {
    // A long stack trace follows those words, and would push them out of what is kept.
    this.hasNamedMemory ||= OUT_OF_MEMORY_WORDS.test(this.output + text)
    this.output = keepTail(this.output, text)
  }

  describe(exit: Exit): string {
    const lastLines = lastLinesOf(this.output)
    return `${this.causeOf(exit)}.${lastLines && ` Its last output:\n${lastLines}`}`
  }

  private causeOf({ code, signal }: Exit): string {
    if (signal === 'SIGKILL' && this.memoryKills() > this.memoryKillsBefore) {
      return 'the system ran out of memory and killed it (SIGKILL)'
    }
    const ofWindows = code === null ? undefined : WINDOWS_CAUSES[code >>> 0]
    const sign = signal ?? `status ${ofWindows ? `0x${(Number(code) >>> 0).toString(16)}` : (code ?? 'unknown')}`
    if (this.hasNamedMemory && signal !== 'SIGKILL') return `${CAUSES.memory} (${sign})`
    if (signal) return `${SIGNAL_CAUSES[signal] ?? 'it was ended by a signal'} (${sign})`
    return ofWindows ? `${ofWindows} (${sign})` : `it exited with ${sign}`
  }
}

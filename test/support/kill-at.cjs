// Preloaded into a command: kills it just before its nth change to a file's name or existence, if the path matches.
const fs = require('node:fs')

const { KILL_AT, KILL_WITHIN = '' } = process.env
// Its workers inherit the environment, and are to go on.
delete process.env.KILL_AT
let changes = 0

for (const name of KILL_AT ? ['renameSync', 'rmSync', 'rmdirSync', 'mkdirSync', 'mkdtempSync'] : []) {
  const change = fs[name]
  fs[name] = (...args) => {
    const isCounted = new RegExp(KILL_WITHIN).test(`${name} ${args[0]}`)
    if (isCounted && ++changes === Number(KILL_AT)) process.kill(process.pid, 'SIGKILL')
    return change(...args)
  }
}

/**
 * The commands of the docs that need the network, root, a screen, a GPU or a second machine, so that following a page cannot
 * run them. Each has the file that checks it instead, and words of that file which show that it still does.
 */
export const CHECKED_ELSEWHERE = {
  'npm start': { by: 'test/electron/cli/serve.test.ts', words: "'start.mjs'" },
  'npm test': { by: '.ci/run', words: '\nnpm test\n' },
  'sudo apt install ./foldwise_0.1.0_amd64.deb': { by: 'test/installs/linux.ts', words: "'apt-get', ['install'" },
  'npm install -g foldwise-0.1.0.tgz': { by: 'test/installs/npm.ts', words: "'--global'" },
  'foldwise runtime gpu': { by: 'test/electron/runtime/switch.test.ts', words: "to: 'gpu'" },
  // .ci/run has the set-up itself.
  'npm run setup -- --fresh': { by: 'test/electron/runtime/install.test.ts', words: 'fresh: true' },
  // Nothing runs ssh itself. The test has what the server sees of a tunnel: a request for localhost at another port.
  'ssh -L 7310:127.0.0.1:7310 my-server': { by: 'test/electron/cli/serve.test.ts', words: "Host: 'localhost:9999'" },
}

import { cpSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import vue from '@vitejs/plugin-vue'
import { build } from 'vite'

const PROGRAMS = {
  main: 'electron/main/main.ts',
  cli: 'electron/cli/main.ts',
  service: 'electron/service/main.ts',
  'call-worker': 'electron/service/calls/worker.ts',
  trainer: 'electron/trainer/main.ts',
  'slurm-trainer': 'electron/trainer/slurm/main.ts',
  reader: 'electron/datasets/main.ts',
  batches: 'electron/datasets/signals/batch-worker.ts',
  importer: 'electron/exchange/main.ts',
  setup: 'build/native/main.ts',
}

/** A sandboxed preload cannot load a shared chunk, so each is built alone. */
const PRELOADS = { preload: 'electron/preload/preload.ts', 'gpu-preload': 'electron/preload/gpu.ts' }

/**
 * TF.js's Node back end is ES5, which cannot extend the classes of the ES modules that Vite would choose.
 * @type {import('vite').Plugin}
 */
const tfjsForNode = {
  name: 'tfjs-for-node',
  enforce: 'pre',
  resolveId: (id, importer) =>
    importer && /^@tensorflow\/tfjs[\w-]*$/.test(id) ? createRequire(importer).resolve(id) : null,
}

/**
 * CommonJS, which every Electron can load in every kind of process.
 * @param {string} root @param {Record<string, string>} input @returns {import('vite').InlineConfig}
 */
const forNode = (root, input) => ({
  root,
  configFile: false,
  logLevel: 'warn',
  plugins: [tfjsForNode],
  ssr: { noExternal: true, external: ['electron', 'better-sqlite3', 'webgpu'] },
  build: {
    ssr: true,
    target: 'node20',
    outDir: join(root, 'out', 'electron'),
    emptyOutDir: false,
    license: input === PROGRAMS && { fileName: 'LICENSES.md' },
    rolldownOptions: {
      input,
      output: { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' },
    },
  },
})

/** What the bundle needs beside it, so that it runs without these packages and their install scripts. */
const COPIED = {
  'node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.mjs': 'onnxruntime/ort-wasm-simd-threaded.mjs',
  'node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm': 'onnxruntime/ort-wasm-simd-threaded.wasm',
  'node_modules/@tensorflow/tfjs-node-gpu/binding': 'binding',
  'build/native/callers-thread.cc': 'binding/callers-thread.cc',
  'build/native/large-blocks.cc': 'binding/large-blocks.cc',
  'electron/trainer/engine/graph/compiled/native': 'binding/ops',
  'electron/trainer/kernels/native': 'kernels',
  'build/native/napi8-refs.h': 'napi8-refs.h',
  'electron/main/gpu.html': 'gpu.html',
  'build/icon.png': 'icon.png',
}

/** @param {string} root */
export async function bundle(root) {
  rmSync(join(root, 'out'), { recursive: true, force: true })
  await build(forNode(root, PROGRAMS))
  for (const [from, to] of Object.entries(COPIED)) {
    cpSync(join(root, from), join(root, 'out', 'electron', to), { recursive: true })
  }
  for (const [name, path] of Object.entries(PRELOADS)) await build(forNode(root, { [name]: path }))
  await build({
    root: join(root, 'renderer'),
    configFile: false,
    logLevel: 'warn',
    plugins: [vue()],
    build: {
      outDir: join(root, 'out', 'renderer'),
      emptyOutDir: true,
      license: { fileName: 'LICENSES.md' },
      assetsDir: '',
      assetsInlineLimit: 0,
      // Vite's own limit is meant for pages that come over the internet.
      chunkSizeWarningLimit: 1500,
    },
  })
}

// MozJPEG's decoder, which gives the very values that libjpeg does, started without waiting and made to throw its failures.
import createModule from '@jsquash/jpeg/codec/dec/mozjpeg_dec.js'
import wasmUrl from '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm?url&inline'

/** Node's types leave it out. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object
  Instance: new (module: object, imports: unknown) => { exports: Record<string, never> }
}

interface Decoder {
  decode(bytes: Uint8Array, turns: boolean): { data: Uint8ClampedArray; height: number; width: number } | null
}

/** Warnings after which the picture is whole all the same. Many cameras cause the first. */
const HARMLESS = /extraneous bytes|unknown JFIF revision|Invalid SOS parameters|Unknown Adobe color/

let compiled: object | undefined
let decoder: Decoder | undefined
let printed: string[] = []

function start(): Decoder {
  const module = (compiled ??= new WebAssembly.Module(Buffer.from(wasmUrl.slice(wasmUrl.indexOf(',') + 1), 'base64')))
  const settings = {
    noInitialRun: true,
    printErr: (line: string) => printed.push(line),
    locateFile: (name: string) => name,
    instantiateWasm(imports: unknown, receive: (instance: object) => void) {
      const instance = new WebAssembly.Instance(module, imports)
      receive(instance)
      return instance.exports
    },
  }
  // Emscripten adds the functions to its settings, and does so at once if it need not fetch the module.
  const create = createModule as (settings: object) => Promise<unknown>
  void create(settings)
  return settings as typeof settings & Decoder
}

/** Gives red, green, blue and a fourth value for each pixel. */
export function decodeWithMozjpeg(bytes: Uint8Array): { values: Uint8Array; height: number; width: number } {
  decoder ??= start()
  printed = []
  let image
  try {
    image = decoder.decode(bytes, false)
  } catch (error) {
    // libjpeg gives up by ending its program, and frees nothing.
    decoder = undefined
    throw new Error(printed.at(-1) ?? 'unknown cause', { cause: error })
  }
  const warning = printed.find((line) => !HARMLESS.test(line))
  if (warning || !image) throw new Error(warning ?? 'unknown cause')
  const { data, height, width } = image
  return { values: new Uint8Array(data.buffer, data.byteOffset, data.length), height, width }
}

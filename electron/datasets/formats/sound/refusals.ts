// What may be in a file named .wav, and is not decoded.
import { basename } from 'node:path'
import { InputError } from '#shared/errors'

const CONTAINERS: [start: RegExp, name: string][] = [
  [/^fLaC/, 'FLAC'],
  [/^OggS/, 'Ogg'],
  [/^(ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb])/, 'MP3'],
  [/^NIST_1A/, 'NIST SPHERE'],
  [/^FORM/, 'AIFF'],
  [/^riff/, 'Wave64'],
  [/^caff/, 'Core Audio'],
  [/^\.snd/, 'Sun audio'],
  [/^#!AMR/, 'AMR'],
  [/^[^]{4}ftyp/, 'MP4'],
  [/^[^]E\xdf\xa3/, 'WebM'],
]

/** By the tags of RFC 2361 and Microsoft's mmreg.h. */
const CODECS = new Map([
  [0x02, 'Microsoft ADPCM'],
  [0x10, 'OKI ADPCM'],
  [0x11, 'IMA ADPCM'],
  [0x22, 'TrueSpeech'],
  [0x31, 'GSM 6.10'],
  [0x38, 'NMS ADPCM'],
  [0x40, 'G.721 ADPCM'],
  [0x45, 'G.726 ADPCM'],
  [0x50, 'MPEG audio'],
  [0x55, 'MP3'],
  [0x64, 'G.726 ADPCM'],
  [0x65, 'G.722 ADPCM'],
  [0x92, 'AC-3'],
  [0xff, 'AAC'],
  [0x160, 'Windows Media Audio'],
  [0x161, 'Windows Media Audio'],
  [0x28f, 'G.722 ADPCM'],
  [0x2000, 'AC-3'],
  [0x2001, 'DTS'],
  [0xf1ac, 'FLAC'],
])

const howToConvert = (path: string): string => `Convert it with: ffmpeg -i "${basename(path)}" plain.wav`

/** `start` is the file's first bytes, as Latin-1. */
export function refuseOtherContainer(path: string, start: string): never {
  const name = CONTAINERS.find(([pattern]) => pattern.test(start))?.[1]
  if (name) throw new InputError(`${path}: despite its name, this is ${name} and not WAV. ${howToConvert(path)}`)
  throw new InputError(
    `${path}: ${start ? 'this is not a WAV file, which starts with RIFF and WAVE' : 'the file is empty'}.`,
  )
}

export function refuseCodec(path: string, tag: number): never {
  const name = CODECS.get(tag) ?? `the codec 0x${tag.toString(16).padStart(4, '0')}`
  throw new InputError(
    `${path} is compressed with ${name}, and Foldwise reads PCM, floats, A-law and mu-law. ${howToConvert(path)}`,
  )
}

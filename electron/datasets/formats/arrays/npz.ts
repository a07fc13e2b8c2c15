// NumPy's .npz: named arrays in a zip file.
import { join } from 'node:path'
import { InputError, lookUp } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import { openNpy } from '../../../files/npy'
import { listZip, unzip } from '../../../files/zip'
import { columnsAsked } from '../../labels/cells'
import type { Format } from '../format'
import { mayLackLabels, NO_LABELS_ADVICE } from '../reader'
import { GROUP_NAME, LABEL_NAME, simplify } from '../tables/header'
import { readArrays, type Opener } from './arrays'
import { describerFor } from './side-arrays'

const SIGNALS_NAME = /^(signals?|x|data|images?|samples|features|arr0)$/
const PART = /train|test|val(id(ation)?)?/

/** By name. Each is unpacked into `scratch` when it is opened. */
export function openNpz(path: string, scratch: string): Map<string, Opener> {
  const entries = listZip(path).map((member, index): [string, Opener] => {
    const name = member.name.replace(/\.npy$/, '')
    const unpacked = join(scratch, `${index}.npy`)
    function open(): ReturnType<Opener> {
      unzip(path, member, unpacked)
      return openNpy(unpacked, `${path}, array ${quote(name)}`)
    }
    return [name, open]
  })
  return new Map(entries)
}

export const npzFormat: Format = {
  name: '.npz',
  extensions: ['.npz'],
  read(source, findings) {
    const { path, array, forModel } = source
    const arrays = openNpz(path, source.scratch)
    const names = [...arrays.keys()]
    const refuse = (cause: string, advice = ''): never => {
      throw new InputError(`${path}: ${cause}. Its arrays are ${listSome(names.map(quote), 10) || 'none'}.${advice}`)
    }
    /** x_train goes with y_train, and X with y. */
    const find = (key: string, given: string | number | undefined, usual: RegExp, part: string): string | undefined =>
      given !== undefined && (!forModel || arrays.has(String(given)))
        ? (names.find((name) => simplify(name) === simplify(String(given))) ??
          refuse(`there is no array ${quote(String(given))} (data.${key})`))
        : names.find((name) => simplify(name).includes(part) && usual.test(simplify(name).replace(part, '')))

    const signals =
      find('array', array, SIGNALS_NAME, '') ??
      find('array', undefined, SIGNALS_NAME, 'train') ??
      (names.length === 1 ? names[0] : refuse('no array is named signals, x or data', ' Choose with data.array.'))
    const part = PART.exec(simplify(signals))?.[0] ?? ''
    const asked = columnsAsked(source.label, names).map((name) => find('label', name, LABEL_NAME, part))
    const usual = (): string | undefined =>
      find('label', undefined, LABEL_NAME, part) ?? find('label', undefined, /^(y|arr1)$/, part)
    const labels = [...new Set(asked.some(Boolean) ? asked : [usual()])].filter((name) => name !== undefined)
    if (labels.length === 0 && !mayLackLabels(source)) {
      refuse('no array is named labels or y', ` Choose with data.label. ${NO_LABELS_ADVICE}`)
    }
    const subjects =
      source.group !== undefined || source.literal ? find('group', source.group, GROUP_NAME, part) : undefined
    const index = find('', undefined, /^index$/, part)
    const used = [['signals', signals], ...labels.map((name) => ['labels', name]), ...(index ? [['index', index]] : [])]
    findings.notes.push(`From the arrays ${used.map(([role, name]) => `${quote(name)} (${role})`).join(', ')}.`)
    // Those of another part, as x_test is beside x_train, are another dataset.
    const others = names.filter(
      (name) =>
        name === subjects || ((PART.exec(simplify(name))?.[0] ?? '') === part && !used.some(([, own]) => own === name)),
    )
    const unread = names.filter((name) => !others.includes(name) && !used.some(([, own]) => own === name))
    if (unread.length > 0) {
      findings.warnings.push({ code: 'unread-arrays', message: `Not read: the arrays ${listSome(unread.map(quote))}.` })
    }
    const shown = (name: string): string => (part ? name.replace(new RegExp(`[-_ ]?${part}[-_ ]?`, 'i'), '') : name)
    const beside = {
      signals: shown(signals),
      labels: labels.map(shown).join(', ') || undefined,
      subjects: subjects && shown(subjects),
      others: new Map(others.map((name) => [shown(name), lookUp(arrays, name)])),
    }
    const openers = {
      signals: lookUp(arrays, signals),
      labels: labels.length > 0 ? new Map(labels.map((name) => [shown(name), lookUp(arrays, name)])) : undefined,
      index: index === undefined ? undefined : lookUp(arrays, index),
    }
    return readArrays(openers, path, findings, describerFor(beside, source, findings))
  },
}

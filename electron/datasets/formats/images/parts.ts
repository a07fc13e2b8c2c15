// Folders such as train and test, which are parts of a dataset and never its classes.
const TRAINING = /^(\w+[-_ ])?train(ing)?([-_ ]?(set|data|images))?$/i
const HELD_OUT = /^(\w+[-_ ])?(test(ing)?|val(id(ation)?)?|dev|pred|unlabell?ed)([-_ ]?(set|data|images|\d))?$/i

interface Placed {
  /** From the dataset's folder, with forward slashes. */
  name: string
  folder?: string
}

function partsOf(files: readonly Placed[]): string[] {
  const tops = [...new Set(files.map(({ name }) => name.split('/')[0]))]
  const areParts =
    tops.some((top) => TRAINING.test(top)) && tops.every((top) => TRAINING.test(top) || HELD_OUT.test(top))
  return areParts ? tops : []
}

/** Files that lie in such a folder itself have no class. Beside files that have one, they are left out. */
export function withoutPartsAsClasses<File extends Placed>(files: File[]): File[] {
  if (partsOf(files).length === 0) return files
  const inClasses = files.filter(({ name }) => name.split('/').length > 2)
  return inClasses.length > 0 ? inClasses : files.map((file) => ({ ...file, folder: undefined }))
}

export function notePooledParts(files: readonly Placed[]): string[] {
  const parts = partsOf(files)
  if (parts.length < 2) return []
  return [
    `The folders ${parts.join(' and ')} are pooled. To keep their split, give one as data.path and another as data.test.`,
  ]
}

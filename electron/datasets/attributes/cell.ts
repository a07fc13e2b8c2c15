/** Something that the data says of a sample, besides its signal, its label and its subject. */
export interface Cell {
  /** Of its column. */
  name: string
  text: string
  isTime?: boolean
}

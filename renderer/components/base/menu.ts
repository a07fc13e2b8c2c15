export interface MenuItem {
  label: string
  act: () => unknown
}

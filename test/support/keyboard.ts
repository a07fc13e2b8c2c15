/** Runs in the page. Vue keeps an element's listeners under a symbol. */
function surveyControls() {
  const scope = document.querySelector('dialog[open]') ?? document.body
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true })
  const takesFocus = (element) => element.tabIndex >= 0 && !element.disabled
  const listenersOf = (element) =>
    Object.keys(element[Object.getOwnPropertySymbols(element).find((key) => key.description === '_vei')] ?? {})
  const all = [...scope.querySelectorAll('*')].filter(isShown)
  // Arrow keys move among the items of such a group, of which one at a time takes the focus.
  const groupOf = (element) =>
    element.closest(
      '[role=tablist], [role=menu], [role=grid], [role=listbox], [role=radiogroup], fieldset, [tabindex="0"]',
    ) ?? element
  const hasKeys = (element) =>
    element.disabled || [groupOf(element), ...groupOf(element).querySelectorAll('*')].some(takesFocus)
  const mouseOnly = all.filter(
    (element) =>
      listenersOf(element).some((name) => /^on(Click|Dblclick|Pointerdown|Mousedown)/.test(name)) && !hasKeys(element),
  )

  const unreached = new Set(
    all.filter((element) => takesFocus(element) && !(element.type === 'radio' && !element.checked)),
  )
  const unmarked = new Set()
  const notice = ({ target }) => {
    unreached.delete(target)
    const { outlineStyle, boxShadow } = getComputedStyle(target)
    if (target.tabIndex >= 0 && outlineStyle === 'none' && boxShadow === 'none') unmarked.add(target)
  }
  const before = document.activeElement
  const main = document.querySelector('main')
  const top = main.scrollTop
  document.addEventListener('focusin', notice)
  const named = (fault, elements) =>
    [...elements]
      .filter((element) => element.isConnected && isShown(element))
      .map((element) => `${fault}: ${element.outerHTML.slice(0, 140)}`)
  return {
    count: () => unreached.size,
    finish() {
      document.removeEventListener('focusin', notice)
      document.activeElement?.blur()
      before?.focus({ preventScroll: true })
      main.scrollTop = top
      return [
        ...named('only for the mouse', mouseOnly),
        ...named('not reached by Tab', unreached),
        ...named('shows no focus', unmarked),
      ]
    },
  }
}

/** Goes round the view, or its open dialog, with Tab. Gives what a user without a mouse could not reach or see. */
export async function keyboardFaultsOn(page) {
  const survey = await page.evaluateHandle(surveyControls)
  const left = () => survey.evaluate((own) => own.count())
  // Boxes that scroll are stops too, so one round may take more presses than there are controls.
  for (let round = 0; round < 4 && (await left()) > 0; round++) {
    for (let presses = (await left()) + 5; presses > 0; presses--) await page.keyboard.press('Tab')
  }
  return survey.evaluate((own) => own.finish())
}

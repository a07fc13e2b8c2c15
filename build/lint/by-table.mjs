// What differs between tasks, or between kinds of dataset, is looked up in a typed table. Then the compiler names
// every place that a new one must fill in, which it cannot do for an `if`.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'

/** @typedef {import('eslint').Rule.Node} Node @typedef {import('estree').Node} Syntax */

const KINDS = ['signals', 'volumes', 'conversations']
/** A dataset has facts under one of these keys if it is of that kind. */
const KIND_KEYS = ['volumes', 'conversations']
const KIND_FINDER = 'datasetKindOf'
/** A message's kind or a setting's key may be spelt like a task. */
const NOT_A_TASK = /(^|\.)(kind|key|section)$/

const EQUALITY = ['===', '!==', '==', '!=']
const WRAPPERS = ['ChainExpression', 'TSAsExpression', 'TSNonNullExpression', 'TSSatisfiesExpression']

/** @param {string} root */
const taskNames = (root) =>
  readdirSync(join(root, 'shared', 'tasks'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)

/** @param {Syntax} node @returns {Syntax} */
const unwrapped = (node) =>
  WRAPPERS.includes(node.type) && 'expression' in node ? unwrapped(/** @type {Syntax} */ (node.expression)) : node

/** @param {Syntax | null | undefined} node @returns {string | undefined} */
function stringOf(node) {
  const inner = node && unwrapped(node)
  if (inner?.type === 'TemplateLiteral' && inner.expressions.length === 0) return inner.quasis[0].value.raw
  return inner?.type === 'Literal' && typeof inner.value === 'string' ? inner.value : undefined
}

/** @param {Syntax} node */
const nameOf = (node) => (node.type === 'Identifier' ? node.name : stringOf(node))

/** The items of `[...]` or of `new Set([...])`. @param {Syntax} node @returns {(Syntax | null)[]} */
function itemsOf(node) {
  const list = unwrapped(node)
  if (list.type === 'NewExpression' && list.arguments.length === 1) return itemsOf(list.arguments[0])
  return list.type === 'ArrayExpression' ? list.elements : []
}

/** Whether the code asks if this value is there. @param {Node} node @returns {boolean} */
function isTested(node) {
  const { parent } = node
  if (!parent) return false
  if (WRAPPERS.includes(parent.type)) return isTested(parent)
  if (parent.type === 'LogicalExpression') return parent.left === node || isTested(parent)
  if (parent.type === 'UnaryExpression') return parent.operator === '!'
  if (parent.type === 'CallExpression') return nameOf(parent.callee) === 'Boolean'
  if (parent.type === 'BinaryExpression') {
    const other = parent.left === node ? parent.right : parent.left
    return nameOf(other) === 'undefined' || (other.type === 'Literal' && other.value === null)
  }
  if ('test' in parent) return parent.test === node
  const { key } = /** @type {{ key?: { name?: { name?: string } } }} */ (parent.parent ?? {})
  return String(parent.type) === 'VExpressionContainer' && ['if', 'else-if', 'show'].includes(key?.name?.name ?? '')
}

/** @param {Node | null} node @returns {boolean} */
function isInKindFinder(node) {
  if (!node) return false
  return ('id' in node && node.id && nameOf(node.id) === KIND_FINDER) || isInKindFinder(node.parent)
}

/** @type {import('eslint').Rule.RuleModule} */
export const byTable = {
  meta: {
    type: 'problem',
    schema: [],
    messages: {
      task: 'Do not ask whether the task is "{{name}}". Put what differs into the table of tasks.',
      kind: `Do not ask whether the data is "{{name}}". Put what differs into a table, keyed by ${KIND_FINDER}().`,
    },
  },
  create(context) {
    const { sourceCode } = context
    const tasks = taskNames(context.cwd)

    /** @param {Node} node @param {'task' | 'kind'} messageId @param {string} name */
    function report(node, messageId, name) {
      if (!isInKindFinder(node)) context.report({ node, messageId, data: { name } })
    }

    /** @param {Node} node @param {Syntax} subject @param {(Syntax | null | undefined)[]} candidates */
    function checkComparison(node, subject, candidates) {
      const names = candidates.flatMap((candidate) => stringOf(candidate) ?? [])
      const task = names.find((name) => tasks.includes(name))
      const kind = names.find((name) => KINDS.includes(name))
      if (task && !NOT_A_TASK.test(sourceCode.getText(subject))) report(node, 'task', task)
      else if (kind) report(node, 'kind', kind)
    }

    /** The key that a variable was destructured from. @param {Node & { name: string }} node */
    function keyBehind(node) {
      /** @type {import('eslint').Scope.Scope | null} */
      let scope = sourceCode.getScope(node)
      // A template's names are those of its script.
      if (scope.type === 'global') scope = scope.childScopes[0] ?? scope
      while (scope && !scope.set.has(node.name)) scope = scope.upper
      const declared = /** @type {Node | undefined} */ (scope?.set.get(node.name)?.identifiers[0])
      return declared?.parent?.type === 'Property' ? nameOf(declared.parent.key) : undefined
    }

    /** @type {import('eslint').Rule.RuleListener} */
    const visitor = {
      BinaryExpression(node) {
        const { operator, left, right } = node
        const key = stringOf(left) ?? ''
        if (operator === 'in' && KIND_KEYS.includes(key)) report(node, 'kind', key)
        if (!EQUALITY.includes(operator)) return
        checkComparison(node, left, [right])
        checkComparison(node, right, [left])
      },
      SwitchCase(node) {
        if (node.parent.type === 'SwitchStatement') checkComparison(node, node.parent.discriminant, [node.test])
      },
      CallExpression(node) {
        const { callee } = node
        if (callee.type !== 'MemberExpression' || node.arguments.length === 0) return
        if (!['includes', 'indexOf', 'has'].includes(nameOf(callee.property) ?? '')) return
        checkComparison(node, node.arguments[0], itemsOf(callee.object))
      },
      MemberExpression(node) {
        const key = (node.computed ? stringOf(node.property) : nameOf(node.property)) ?? ''
        if (KIND_KEYS.includes(key) && isTested(node)) report(node, 'kind', key)
      },
      Identifier(node) {
        const key = (isTested(node) && keyBehind(node)) || ''
        if (KIND_KEYS.includes(key)) report(node, 'kind', key)
      },
    }
    return sourceCode.parserServices?.defineTemplateBodyVisitor?.(visitor, visitor) ?? visitor
  },
}

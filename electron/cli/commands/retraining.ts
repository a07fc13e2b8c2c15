import type { Command } from 'commander'

export function addRetraining(_program: Command): void {}

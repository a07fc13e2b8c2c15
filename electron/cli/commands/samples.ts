// Folds and samples, for other programs.
import type { Command } from 'commander'
import { printStreamed, withService } from '../session'

export function addSampleCommands(program: Command): void {
  program
    .command('splits <id>')
    .description("print each sample's role in each fold as CSV, which split.file reads back")
    .action((id: string) => withService((api) => printStreamed((options) => api.readSplits({ id }, options))))
}

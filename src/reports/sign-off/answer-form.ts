// Gathers what a sign-off page needs so that its reader can accept the release, or object to a screen.
import type { SignOffForm } from '../../core/answer-file.js';
import type { Capture } from '../../core/records.js';
import { digestsOf } from '../../history/acceptances.js';
import type { ScenarioStatus } from '../../history/status.js';
import type { Project } from '../../ledger/project.js';
import { shownScreen } from '../../ledger/shown-screen.js';

export class AnswerForm {
  readonly #project: Project;
  readonly #names = new Map<Capture, string>();

  constructor(project: Project) {
    this.#project = project;
  }

  numberOf(capture: Capture, name: string): number {
    if (!this.#names.has(capture)) this.#names.set(capture, name);
    return [...this.#names.keys()].indexOf(capture);
  }

  /** `scenarios` are all clean. */
  of(subject: string, scenarios: ScenarioStatus[], redact: (text: string) => string): SignOffForm {
    const project = this.#project;
    const { history, code, repository } = project;
    const parts = scenarios.flatMap(({ passed }) => history.get('start', passed?.part) ?? []);
    const covers = scenarios.flatMap((entry) => digestsOf(history, entry).flatMap((digests) => digests.slice(-1)));
    return {
      subject: redact(subject),
      run: parts.sort((a, b) => a.order - b.order).at(-1)?.run ?? '',
      release: { code: code.id, commit: repository.head ?? null, covers },
      screens: [...this.#names].map(([capture, name]) => ({
        name: redact(name),
        screen: shownScreen(project, capture, []),
      })),
    };
  }
}

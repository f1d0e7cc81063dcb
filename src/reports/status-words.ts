// Why a scenario is not clean, and what would make it so, in words.
import { firstLine } from '../core/errors.js';
import { type Damage, UNKNOWN_CODE, type Verdict } from '../core/records.js';
import { ensure, plural, shortSha, someOf } from '../core/text.js';
import type { CheckStatus } from '../history/check-status.js';
import type { Issue } from '../history/issues.js';
import type { ScenarioStatus } from '../history/status.js';
import { whereOf } from '../history/verdicts.js';
import type { Project } from '../ledger/project.js';

const PLACES = {
  terminal: 'at the terminal',
  page: 'on the review page',
  file: 'through the file exchange',
  api: 'from a script',
};

/** `by Ada on the review page, 2026-01-31` */
export function byline({ by, via, at }: Pick<Verdict, 'by' | 'via' | 'at'>): string {
  const who = [by && `by ${by}`, via && PLACES[via]].filter(Boolean).join(' ');
  return `${who ? `${who}, ` : 'on '}${at.slice(0, 10)}`;
}

function damageText({ place }: Damage): string {
  return `damage at ${place} may have overruled its pass`;
}

export class StatusWords {
  readonly #project: Project;
  readonly #differences = new Map<string, string>();

  constructor(project: Project) {
    this.#project = project;
  }

  #difference(id: string): string {
    const { history, repository, code } = this.#project;
    const then = history.get('code', id);
    if (code.problem !== null) return 'on code that cannot be compared with this';
    if (!then || id === UNKNOWN_CODE) return 'on code that git could not tell';
    const files = repository.filesDiffering(then, code);
    const versions =
      then.appVersion === repository.appVersion
        ? []
        : [`CABINET_VERIFY_APP_VERSION was ${then.appVersion ?? 'not set'}`];
    const named = files?.length ? [`${someOf(files)} ${files.length === 1 ? 'differs' : 'differ'}`] : [];
    const known = [...named, ...versions].join('; ');
    return known
      ? `on other code: ${known}`
      : `on commit ${shortSha(then.commit ?? 'unknown')}${then.edits ? '' : ' with other uncommitted changes'}`;
  }

  #ranWhere(attemptId: string): string {
    const { history } = this.#project;
    const changed = history.resultOf(attemptId)?.changedFiles;
    if (changed) return `while the code was changing${changed.length > 0 ? `: ${someOf(changed)}` : ''}`;
    const code = history.get('attempt', attemptId)?.code ?? UNKNOWN_CODE;
    return ensure(this.#differences, code, () => this.#difference(code));
  }

  /** Who raised the issue, and where the app was. */
  origin({ verdict, capture }: Issue): string {
    const part = this.#project.history.partOf(capture);
    const where = [whereOf(part), part && part.gitSha !== 'unknown' && `commit ${shortSha(part.gitSha)}`]
      .filter(Boolean)
      .join(', ');
    return `raised ${byline(verdict)}${where ? ` (${where})` : ''}`;
  }

  ofCheck({ cause, decision, waiting, damage, captures }: CheckStatus): string | null {
    switch (cause) {
      case 'issue':
        return `open issue${decision?.verdict.source === 'claude' ? ' from a model' : ''}`;
      case 'other-code': {
        const isBlind = captures.at(-1)?.handling === 'blind';
        const more =
          waiting.length > 0 ? '; waits for review' : isBlind ? '; reused since with no picture compared' : '';
        return `${decision?.verdict.verdict === 'S' ? 'skipped' : 'passed'} ${this.#ranWhere(decision?.capture.attempt ?? '')}${more}`;
      }
      case 'unjudged-screen':
        return `has ${plural(waiting.length, 'capture')} of this code that nobody has judged, and that no passed picture matches`;
      case 'damage':
        return damage ? damageText(damage) : null;
      case 'rejected':
        return 'was given an issue on this screen, and has not been passed since';
      case 'waiting':
        return 'waits for review';
      case 'model':
        return 'only a model has passed it';
      case 'edited':
        return 'has no verdict for its present steps';
      case 'never-judged':
        return 'never judged';
      default:
        return null;
    }
  }

  ofScenario({ cause, scenario, failure, passed, attempts, damage, checks }: ScenarioStatus): string[] {
    const { history } = this.#project;
    switch (cause) {
      case 'failed': {
        const [first] = history.under(failure?.id ?? '', 'failure');
        const outside = history.endOf(failure?.part ?? '')?.failure;
        if (first) return [`failed at ${first.stepText}: ${firstLine(first.notes ?? '')}`];
        return [outside ? `${failure?.run} failed outside any scenario: ${outside}` : `failed in ${failure?.run}`];
      }
      case 'unplannable':
        return [scenario.problem ?? ''];
      case 'no-steps':
        return ['it has no steps of its own'];
      case 'never-ended':
        if (history.resultOf(attempts.at(-1)?.id ?? '')?.result === 'skipped')
          return ['never run to its end: a step or hook skipped it'];
        return [attempts.length > 0 ? 'never run to its end' : 'never run'];
      case 'damage':
        return damage ? [damageText(damage)] : [];
      case 'checks-not-run':
        return checks
          .filter(({ check, state }) => check.kind === 'auto' && state === 'unjudged')
          .map(({ check }) => `check ${check.id} has not run`);
      case 'all-skipped':
        return ['all of its human checks were skipped'];
      case 'other-code':
        return [`last ran ${this.#ranWhere(passed?.id ?? '')}`];
      case 'steps-edited':
        return ['its steps were edited after it last ran'];
      default:
        return [];
    }
  }
}

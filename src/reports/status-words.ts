// Why a scenario is not clean, and what would make it so, in words.

import { firstLine } from '../core/errors.js';
import { type Attempt, type Damage, type PartStart, UNKNOWN_CODE, type Verdict } from '../core/records.js';
import { ensure, plural, shortSha, someOf } from '../core/text.js';
import { importedWords } from '../core/verdict.js';
import { commitOf } from '../git/ancestry.js';
import { filesChangedBack, fixIn, hasCodeOf, showsRejected } from '../history/branches.js';
import type { CheckStatus } from '../history/check-status.js';
import { successorsOf } from '../history/failures.js';
import { closingPasses, type Issue } from '../history/issues.js';
import type { ScenarioStatus } from '../history/status.js';
import { whereOf } from '../history/verdicts.js';
import type { Project } from '../ledger/project.js';

const PLACES = {
  terminal: 'at the terminal',
  page: 'on the review page',
  file: 'through the file exchange',
  api: 'from a script',
  import: 'in an answer file',
};

/** `by Ada on the review page, 2026-01-31` */
export function byline({ by, via, at, imported }: Pick<Verdict, 'by' | 'via' | 'at' | 'imported'>): string {
  const how = imported && `(${importedWords(imported)})`;
  const who = [by && `by ${by}`, via && PLACES[via], how].filter(Boolean).join(' ');
  return `${who ? `${who}, ` : 'on '}${at.slice(0, 10)}`;
}

/** `given by Ada, 2026-01-31` */
export function givenBy(verdict: Pick<Verdict, 'by' | 'at'>): string {
  return `given ${byline({ ...verdict, via: null })}`;
}

/** `commit 1a2b3c4d of branch main` */
export function commitText(part: PartStart | undefined): string | null {
  const [commit, branch] = [part && commitOf(part), part?.origin?.branch];
  return commit ? `commit ${shortSha(commit)}${branch ? ` of branch ${branch}` : ''}` : null;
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
    const where = [whereOf(part, this.#project.history.attemptOf(capture)), commitText(part)]
      .filter(Boolean)
      .join(', ');
    return `raised ${byline(verdict)}${where ? ` (${where})` : ''}`;
  }

  #cannotTell(part: PartStart | undefined): string {
    const commit = commitText(part);
    const why = {
      lacking: 'which this clone lacks (git fetch may bring it)',
      shallow: 'as the clone is shallow (git fetch --unshallow mends that)',
      unreadable: 'as it cannot read all of the changes since then',
      alike: 'as some of the same changes have been made here',
    }[this.#project.doubtAbout(part)];
    return `git cannot tell whether this code has ${commit}, ${why}`;
  }

  /** Why an issue counts here, where that is not plain. */
  whyItCounts(issue: Issue): string[] {
    const project = this.#project;
    const { history, isThisCode } = project;
    const hasCode = hasCodeOf(project, issue.capture);
    const isShown = hasCode !== true && showsRejected(project, issue);
    const fixes = closingPasses(history, issue, 'closes').slice(-1);
    return [
      ...(isShown ? ['it counts here because this code shows the same picture'] : []),
      ...(hasCode === null && !isShown
        ? [`it counts here because ${this.#cannotTell(history.partOf(issue.capture))}`]
        : []),
      ...(isThisCode(issue.capture.code) && fixes.every(({ capture }) => isThisCode(capture.code)) ? [] : fixes).map(
        ({ verdict, capture }) => {
          const part = history.partOf(capture);
          const fix = fixIn(project, issue, capture);
          if (fix === 'reverted')
            return `a fix was passed ${byline(verdict)}, but what it changed in ${someOf(filesChangedBack(project, issue.capture, capture))} has been changed back`;
          return fix === 'unknown'
            ? `a fix was passed ${byline(verdict)}, but ${this.#cannotTell(part)}`
            : `a fix was passed ${byline(verdict)} on ${commitText(part) ?? 'other code'}${part?.uncommitted ? ' with uncommitted changes' : ''}, which this code does not have`;
        },
      ),
    ];
  }

  #whyFailureCounts(failure: Attempt): string {
    const { history, ancestry, isThisCode } = this.#project;
    const part = history.get('start', failure.part);
    if (!part || isThisCode(failure.code)) return '';
    const later = successorsOf(history, failure).flatMap((each) => history.get('start', each.part) ?? []);
    const doubted =
      ancestry.hasCommit(part) === null ? part : later.find((each) => ancestry.hasWork(each, true) === 'unknown');
    return `\non ${commitText(part) ?? 'other code'}${doubted ? `\nit counts here because ${this.#cannotTell(doubted)}` : ''}`;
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
        return 'was given an issue on this screen, and has not been passed on this code since';
      case 'retired':
        return `shows an old look again, which has given way to another since it was passed${waiting.length > 0 ? '; waits for review' : ''}`;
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
        const why = failure ? this.#whyFailureCounts(failure) : '';
        if (first) return [`failed at ${first.stepText}: ${firstLine(first.notes ?? '')}${why}`];
        return [
          `${outside ? `${failure?.run} failed outside any scenario: ${outside}` : `failed in ${failure?.run}`}${why}`,
        ];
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
      case 'pruned':
        return ['runs of this code have been pruned or set aside, so what is left of them proves nothing'];
      case 'steps-edited':
        return ['its steps were edited after it last ran'];
      default:
        return [];
    }
  }
}

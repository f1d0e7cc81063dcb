// What shows when no check does: a run that is going, the end of the matches, or the release gate.
import type { JSX } from 'preact';
import { plural } from '../../../core/text.js';
import type { ReviewGate } from '../../wire.js';
import { FILTERS } from '../entries.js';
import { exported } from '../server.js';
import { Status } from './actions.js';
import { Button, type PageProps } from './controls.js';
import { LastStep } from './exported.js';

function Gate({ gate: { open, summary, problems, scenarios } }: { gate: ReviewGate }): JSX.Element {
  return (
    <div id="gate" class={open ? 'good' : 'bad'}>
      <h3>
        The release gate is {open ? 'open' : 'shut'}
        {summary && <span>: {summary}</span>}
      </h3>
      {problems.map((problem) => (
        <p key={problem} class="note">
          {problem}
        </p>
      ))}
      {scenarios.map(({ title, status, reasons, next }, at) => (
        <div key={at}>
          <h4>
            <span class={`badge ${status === 'has-issues' ? 'bad' : 'warn'}`}>{status}</span> {title}
          </h4>
          {reasons.map((reason) => (
            <p key={reason} class="note">
              {reason}
            </p>
          ))}
          {next.map((step) => (
            <p key={step}>
              <code>→ {step}</code>
            </p>
          ))}
        </div>
      ))}
    </div>
  );
}

function Body({ page: { store, navigator } }: PageProps): JSX.Element {
  const { shown, server, search, filter } = store.state;
  const { items } = store;
  const waiting = items.filter(FILTERS.waiting).length;
  if (shown.kind === 'run')
    return (
      <>
        <h2>The run is going on</h2>
        <p>Its next question will appear here.</p>
        {waiting > 0 && (
          <Button onPress={(): void => navigator.showEnd()}>Go to the {plural(waiting, 'older check')}</Button>
        )}
      </>
    );
  const isNarrowed = search.trim() !== '' || filter !== 'all';
  const showAll = (
    <Button onPress={(): void => navigator.select({ search: '', filter: 'all' })}>Show all checks</Button>
  );
  if (isNarrowed && (waiting > 0 || (navigator.entries.length === 0 && search)))
    return (
      <>
        <h2>{navigator.entries.length > 0 ? 'That was the last match' : 'Nothing matches'}</h2>
        {waiting > 0 && (
          <p>
            {plural(waiting, 'other check')} still {waiting === 1 ? 'waits' : 'wait'}.
          </p>
        )}
        {showAll}
      </>
    );
  const issues = items.filter(FILTERS.issues).length;
  const count = (...kinds: string[]): number => items.filter(({ kind }) => kinds.includes(kind)).length;
  const isOpen = exported ? issues === 0 : server?.gate.open && server.running.length === 0;
  const outdated = items.filter((item) => item.outdated && !item.verdictId).length;
  return (
    <>
      <span class={`sign ${isOpen ? 'good' : 'bad'}`} aria-hidden="true">
        {isOpen ? '✓' : '!'}
      </span>
      <h2>{items.some(({ counted }) => counted) && outdated === 0 ? 'All checks are judged' : 'Nothing is waiting'}</h2>
      {items.length > 0 ? (
        <p>
          {count('pass', 'reused')} passed, {issues} with issues, {count('skip')} skipped.
        </p>
      ) : (
        <p>
          Run with <code>CABINET_VERIFY_DEFER_HUMAN=1</code> to queue checks here.
        </p>
      )}
      {outdated > 0 && <p>A new run is needed for {plural(outdated, 'check')} whose steps were edited.</p>}
      {server?.running[0] && <p>A run is still going. Its questions will appear here.</p>}
      {exported ? <LastStep /> : server && <Gate gate={server.gate} />}
      {issues > 0 && (
        <Button tone="bad" onPress={(): void => navigator.select({ filter: 'issues', search: '' })}>
          Show the issues
        </Button>
      )}
    </>
  );
}

export function End({ page }: PageProps): JSX.Element {
  const { error } = page.store.state;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <section id="done" tabIndex={0} aria-label="Summary">
        <div>
          <Body page={page} />
        </div>
      </section>
      <div class="actions">
        {error && (
          <p id="error" class="alert" role="alert">
            {error}
          </p>
        )}
        <div class="buttons">
          <Status page={page} />
        </div>
      </div>
    </>
  );
}

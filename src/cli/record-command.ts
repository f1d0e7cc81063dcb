// cabinet-verify-record: writes a walkthrough while the app is used.

import { windowMode } from '../browser/find.js';
import { checkDevices } from '../browser/options.js';
import { registry } from '../checks/registry.js';
import { builtInStep } from '../core/check-id.js';
import { UsageError, VerifyError } from '../core/errors.js';
import { plural } from '../core/text.js';
import { SIGNALS } from '../cucumber/coordinator.js';
import { isDefined, type Played, playStep, Stage } from '../cucumber/rehearse.js';
import { usePageScript } from '../driver/page-script.js';
import { loadFeatures } from '../features/load.js';
import { awaitStack } from '../preflight/stack.js';
import { CheckNames } from '../recorder/check-names.js';
import { LivePage } from '../recorder/live-page.js';
import { type Plan, planFor, scenarioAt } from '../recorder/plan.js';
import { Recording } from '../recorder/recording.js';
import { RecorderTerminal } from '../recorder/terminal.js';
import { rehearsalLink } from '../run/rehearsal.js';
import { readConfig } from '../settings/config-file.js';
import { readSettings } from '../settings/settings.js';
import { readViews } from '../settings/views.js';
import { recordCommand } from '../terminal/commands.js';
import { readLine } from '../terminal/prompt.js';
import { inertLine } from '../terminal/style.js';
import { type Command, type Context, main } from './command.js';

const options = {
  name: { type: 'string' },
  role: { type: 'string' },
  start: { type: 'string' },
  after: { type: 'string' },
  replay: { type: 'string' },
} as const;

type Own = Context<typeof options>;

async function replay(
  { root, c }: Own,
  stage: Stage,
  terminal: RecorderTerminal,
  file: string,
  line: number,
): Promise<number> {
  terminal.print(`Replaying ${inertLine(file)}:${line} in a new context…`);
  const { failure } = await stage.play(file, line, Number.POSITIVE_INFINITY);
  if (!failure) {
    terminal.print(c.green('Every step repeats.'));
    return 0;
  }
  const { step, message } = failure;
  terminal.print(
    c.red(step ? `Line ${step.line} does not repeat: ${inertLine(step.text)}` : 'It could not be replayed.'),
  );
  terminal.failed(message);
  const { beforeRun, beforeScenario } = readConfig(root);
  if (step && !beforeRun && !beforeScenario)
    terminal.print(
      'If the app still has the data that the recording has left, put that back with "beforeRun": see docs/test-data.md.',
    );
  if (step && !step.background)
    terminal.print(`To mend it: ${inertLine(recordCommand('--after', `${file}:${step.line}`))}`);
  return 1;
}

/** Null if it has not got as far as recording. */
async function record(
  { root, c }: Own,
  stage: Stage,
  live: LivePage,
  terminal: RecorderTerminal,
  plan: Plan,
): Promise<Recording | null> {
  const { file, opening, count, isInPlace } = plan;
  let recording: Recording | null = null;
  const isMendable = ({ failure }: Played): boolean => Boolean(isInPlace && failure?.step && !failure.step.background);
  const played = await stage.play(file.file, file.line, count, async (world, { failure }) => {
    if (failure && !isMendable({ failure })) return;
    const session = registry.running;
    const names = new CheckNames(loadFeatures(root).features, file.file, file.line);
    terminal.print(
      `${c.bold('Recording')} "${inertLine(file.title)}" in ${inertLine(file.file)}. Use the app, or type:`,
    );
    terminal.help();
    terminal.print('');
    if (failure?.step) {
      file.goOnAt(failure.step.line, true);
      terminal.print(c.red(`Line ${failure.step.line} fails: ${inertLine(failure.step.text)}`));
      terminal.failed(failure.message);
      terminal.print(
        `The next ${builtInStep(failure.step.body) ? 'check' : 'step'} that you record takes its place, and that line becomes a comment.`,
      );
    }
    recording = new Recording({
      session,
      world,
      file,
      names,
      live,
      terminal,
      opening: [...opening],
      isDefined,
      play: (body) => playStep(world, body),
    });
    await recording.run();
    session.current().failure = null;
  });
  if (played.failure && !isMendable(played)) {
    const { step, message } = played.failure;
    throw new VerifyError(`${step ? `The recording cannot start, as this step fails: ${step.text}\n` : ''}${message}`);
  }
  return recording;
}

async function run(context: Own): Promise<number> {
  const { root, flags, positionals, c } = context;
  if (positionals.length > 1)
    throw new UsageError('Name one file. Put a title with spaces in quotes: --name "Order a mug"');
  if (flags.replay !== undefined && (positionals.length > 0 || Object.keys(flags).length > 1))
    throw new UsageError('--replay FILE:LINE takes no other argument.');
  process.chdir(root);
  Object.assign(process.env, {
    CABINET_VERIFY_DEMO: '0',
    CABINET_VERIFY_TRACE: '0',
    CABINET_VERIFY_NARRATE: '0',
    CABINET_VERIFY_PAUSE_ON_FAIL: '0',
  });
  const [settings, terminal, live] = [readSettings(process.env), new RecorderTerminal(c), new LivePage()];
  const replayed = flags.replay === undefined ? null : scenarioAt(root, flags.replay, '--replay').scenario.ref;
  const plan = replayed ? null : planFor(root, { ...flags, file: positionals[0] });
  let recording: Recording | null = null;
  const hasRecorded = (): boolean =>
    recording !== null &&
    (recording.steps.given > 0 || recording.steps.entries.some((entry) => !plan?.opening.includes(entry)));
  for (const signal of SIGNALS)
    process.on(signal, () => (live.hearer && !terminal.isClosed ? terminal.close() : process.exit(130)));
  process.once('exit', () => !live.hearer && !hasRecorded() && plan?.file.restore());
  checkDevices(readViews(root, settings).walked());
  await awaitStack({ devStackUrl: settings.baseUrl }, 0, () => {});
  const { notice } = windowMode(settings);
  if (notice) terminal.print(notice);
  const link = await rehearsalLink(root, settings, (text) => terminal.note(text));
  let isWatched = plan !== null;
  const stage = await Stage.load({ link, watch: async (each) => (isWatched ? live.watch(each) : undefined) });
  if (!plan) return replay(context, stage, terminal, replayed?.file ?? '', replayed?.line ?? 0);

  usePageScript('recorder-script');
  recording = await record(context, stage, live, terminal, plan);
  isWatched = false;
  usePageScript('page-script');
  const { file, line } = plan.file;
  const refused = recording?.refused ? ` ${plural(recording.refused, 'typed line')} did not work.` : '';
  if (!recording || !hasRecorded()) {
    terminal.print(`Nothing was recorded, so ${inertLine(file)} is as it was.${refused}`);
    return recording?.refused ? 1 : 0;
  }
  if (recording.steps.isUnsaved)
    throw new VerifyError(`${file} could not be written. The steps are:\n${recording.steps.bodies.join('\n')}`);
  terminal.print(
    `\n${c.bold(`Saved ${plural(recording.steps.given + recording.steps.bodies.length, 'step')}`)} in ${inertLine(file)}:${line}.${refused}`,
  );
  const answer = terminal.isInteractive ? await readLine('Replay it now, to see that it repeats? [Y/n] ') : null;
  if (answer !== null && /^(y|$)/i.test(answer.trim())) return replay(context, stage, terminal, file, line);
  terminal.print(`To see that it repeats: ${inertLine(recordCommand('--replay', `${file}:${line}`))}`);
  return 0;
}

const command: Command<typeof options> = {
  name: 'cabinet-verify-record',
  options,
  takesArguments: true,
  help: `Usage: cabinet-verify-record FILE [options]

Opens the app, and adds what you do to that feature file as a scenario.
Steps and checks can also be typed or piped in. Nothing goes into the ledger.

  --name TITLE        The scenario's title
  --role ROLE         Sign in first, with that role's account
  --start ROUTE       Begin on that page
  --after FILE:LINE   Play a scenario up to that step, and go on in it from there.
                      With --name or another FILE, go on in a new scenario
  --replay FILE:LINE  Only play that scenario, and say which step does not repeat`,
  run,
};

await main(command);
// The project's support code may have left something open.
process.stdout.write('', () => process.exit());

// One recording, from the step that it starts at to its end. Gestures and typed lines take turns in the order that they came.
import type { BrowserDownload, Dialog, Frame, Page } from '../browser/playwright.js';
import type { Session } from '../checks/session.js';
import { builtInStep } from '../core/check-id.js';
import { VerifyError } from '../core/errors.js';
import { quote } from '../core/quote.js';
import { waitForAnswers } from '../driver/wait-for-rest.js';
import type { Gesture, Message, Part } from '../page/recorder/protocol.js';
import { mentionsSecret } from '../secrets/names.js';
import { routeOf } from '../settings/address.js';
import { addName } from '../settings/config-file.js';
import { answerIn, isAnswerWaiting } from '../steps/dialogs.js';
import { keepDownload } from '../steps/downloads.js';
import { StepContext } from '../steps/step-context.js';
import type { CheckNames } from './check-names.js';
import { GestureSteps } from './gesture-steps.js';
import type { Hearer, LivePage } from './live-page.js';
import { nameList } from './name-list.js';
import type { ScenarioFile } from './scenario-file.js';
import { type Entry, StepList } from './step-list.js';
import { type RecordedWorld, Tabs } from './tabs.js';
import type { RecorderTerminal } from './terminal.js';
import { meaningOf } from './typed-line.js';
import { Variables } from './variables.js';

/** A step that has stayed as it is for so long is told of. */
const QUIET_MS = 1200;
/** A download, or a tab with no opener, that comes so soon after a step is that step's doing. */
const [ANSWER_MS, AT_ONCE_MS] = [30_000, 2000];

export interface Setting {
  session: Session;
  world: RecordedWorld;
  file: ScenarioFile;
  names: CheckNames;
  live: LivePage;
  terminal: RecorderTerminal;
  opening: Entry[];
  /** Runs a step as Cucumber would, and throws if it fails. */
  play(body: string): Promise<void>;
  isDefined(body: string): boolean;
}

export class Recording implements Hearer {
  readonly steps: StepList;
  /** How many typed lines have not worked. */
  refused = 0;
  readonly #setting: Setting;
  readonly #variables: Variables;
  readonly #gestures: GestureSteps;
  readonly #tabs: Tabs;
  readonly #offered = new Set<string>();
  #queue: Promise<void> = Promise.resolve();
  #steppedAt = 0;
  #quiet: NodeJS.Timeout | undefined;
  #dialog: Dialog | null = null;
  /** Lets the next line be read while a typed step waits for its dialog's answer. */
  #onDialog: () => void = () => {};
  /** What was said to the dialogs that the running step has opened. */
  #answers: string[] = [];

  constructor(setting: Setting) {
    const { session, terminal, file, world, opening } = setting;
    const say = (text: string): void => terminal.note(text);
    this.#setting = setting;
    this.#tabs = new Tabs(world, session, (body) => this.#put({ bodies: [body] }));
    this.#variables = new Variables(session.root, session.current(), say);
    this.#gestures = new GestureSteps(session.root, this.#variables, say);
    const added = (entry: Entry, texts: string[]): void => {
      terminal.kept(texts);
      if (entry.selector && !this.#offered.has(entry.selector))
        say('It has no name that a user sees. To give it one in cabinet-verify.json, type: name Basket icon');
      this.#offered.add(entry.selector ?? '');
    };
    this.steps = new StepList(file, { added, removed: (texts) => terminal.removed(texts), warn: say }, opening);
  }

  #enqueue(work: () => Promise<unknown> | unknown): Promise<void> {
    const { terminal, session, live } = this.#setting;
    this.#queue = this.#queue.then(async () => {
      let note = '';
      try {
        await work();
      } catch (error) {
        terminal.failed(session.describe(error));
        note = `Not kept: ${session.describe(error)}`;
      }
      clearTimeout(this.#quiet);
      this.#quiet = setTimeout(() => this.steps.tell(false), QUIET_MS).unref();
      note ||= this.steps.bodies.at(-1) ?? 'Recording';
      if (note !== live.state.note) void live.show({ note });
    });
    return this.#queue;
  }

  /** A secret is whole once anything else is done. */
  #keepSecret(next?: string): void {
    const { secret, id } = this.steps.last ?? {};
    if (!secret || (id !== undefined && id === next)) return;
    this.steps.tell();
    this.#variables.keep(secret);
  }

  #put(entry: Entry, replaces?: string[]): void {
    this.#keepSecret(entry.id);
    this.steps.put(entry, replaces);
    this.#steppedAt = performance.now();
  }

  async #gesture({ id, parts, replaces, isWeak, mayGoOn }: Gesture, frame: Frame): Promise<void> {
    const isKnown = this.steps.entries.some((entry) => entry.id === id);
    if (!isKnown && parts.length === 0) return;
    this.#keepSecret(id);
    const entry = await this.#gestures.entryOf(frame, parts, id);
    if (!isKnown) await this.#tabs.goTo(frame.page());
    this.#put({ ...entry, id, isWeak, mayGoOn }, replaces);
  }

  /** What a step does to the page must not be taken for a gesture. While one only looks, the user may go on. */
  async #onPage(acts: boolean, work: () => Promise<void>): Promise<void> {
    const { live, world, session } = this.#setting;
    await live.show({ mode: acts ? 'paused' : 'recording', isBusy: true });
    try {
      this.#keepSecret();
      await this.#tabs.goToFront();
      await waitForAnswers(world.page, session.settings.waitMs);
      await work();
    } finally {
      if (acts) this.#tabs.stayOn(world.page);
      await live.show({ mode: 'recording', isBusy: false });
    }
  }

  async #check(options: Part[][], frame: Frame): Promise<void> {
    const { names, play, live } = this.#setting;
    this.#tabs.front = frame.page();
    await live.show({ mode: 'recording' });
    if (options.length === 0)
      throw new VerifyError(
        'Nothing there can be checked. Point at a field, a button, or a text that is the same on each run.',
      );
    const entries = await Promise.all(options.map((parts) => this.#gestures.entryOf(frame, parts)));
    await this.#onPage(false, async () => {
      const errors: unknown[] = [];
      for (const entry of entries) {
        if (entry.secret) this.#variables.keep(entry.secret);
        const body = names.check(this.steps.bodies, entry.bodies[0] ?? '');
        const error = await play(body).catch((thrown: unknown) => thrown ?? 'It failed.');
        if (!error) return this.#put({ bodies: [body], selector: entry.selector });
        errors.push(error);
      }
      throw errors[0];
    });
  }

  async #ask(question: string): Promise<void> {
    const { names, world } = this.#setting;
    await this.#tabs.goToFront();
    const title = (await world.page.title().catch(() => '')).split(/ [|·–—-] /, 1)[0] ?? '';
    this.#put({
      bodies: [this.#variables.within(names.question(this.steps.bodies, question.replace(/\s+/g, ' '), title))],
    });
  }

  #undo(): void {
    const hasActed = !builtInStep(this.steps.last?.bodies[0] ?? '');
    if (!this.steps.undo()) throw new VerifyError('There is no recorded step to take back.');
    this.steps.tell();
    if (hasActed)
      this.#setting.terminal.note(
        'The page stays as it is. If the step has changed it, put that right by hand and undo that too.',
      );
  }

  #name(name: string): void {
    const { session, live } = this.#setting;
    const selector = this.steps.entries.findLast((entry) => entry.selector)?.selector;
    if (!selector) throw new VerifyError('No recorded step has a selector, so there is nothing to name.');
    addName(session.root, name, selector);
    session.config.names[name] = selector;
    void live.show({ names: session.config.names });
    for (const entry of this.steps.entries.filter((each) => each.selector === selector))
      Object.assign(entry, {
        selector: undefined,
        bodies: entry.bodies.map((body) => body.replaceAll(quote(selector), () => quote(name))),
      });
    this.steps.save();
  }

  async #step(words: string): Promise<void> {
    const { play, live, world, session } = this.#setting;
    let body = words;
    const acts = builtInStep(body) === null;
    await this.#onPage(acts, async () => {
      this.#answers = [];
      await play(body);
      // A dialog may come a moment after the click.
      if (acts) await waitForAnswers(world.page, session.settings.waitMs);
      for (const secret of await live.takeSecrets()) body = this.#variables.hide(body, secret);
      for (const each of [body, ...this.#answers]) this.#put({ bodies: [this.#variables.within(each)] });
    });
  }

  /** Answers the open dialog with this line, or else as a run would. False if the line is no answer. */
  async #answer(words: string): Promise<boolean> {
    const { world, session } = this.#setting;
    const dialog = this.#dialog;
    const answer = dialog && answerIn(words, new StepContext(world, session).fillIn);
    this.#dialog = null;
    const step = words.replace(/^(I \w+ the )next /, '$1');
    if (answer)
      this.#answers.push(mentionsSecret(dialog.message()) ? this.#variables.hide(step, { secret: 'password' }) : step);
    await (answer ? answer(dialog) : dialog?.dismiss())?.catch(() => {});
    return Boolean(answer);
  }

  async #line(words: string): Promise<void> {
    const { terminal, world, names, isDefined } = this.#setting;
    const line = meaningOf(words, isDefined);
    if (line.type === 'list') await this.#onPage(false, async () => terminal.list(await nameList(world.page)));
    else if (line.type === 'help') terminal.help();
    else if (line.type === 'undo') this.#undo();
    else if (line.type === 'name') this.#name(line.name);
    else if (line.type === 'ask') await this.#ask(line.question);
    else if (line.type === 'check') await this.#step(names.check(this.steps.bodies, line.words, line.slug));
    else if (line.type === 'step') await this.#step(line.body);
  }

  /** Resolves when the next line may be read. */
  async #typed(line: string): Promise<void> {
    const words = this.#setting.file.withoutKeyword(line);
    const opened = new Promise<void>((resolve) => {
      this.#onDialog = resolve;
    });
    if (await this.#answer(words)) return Promise.race([this.#queue, opened]);
    const done = this.#enqueue(async () => {
      this.steps.tell();
      await this.#line(words).catch((error: unknown) => {
        this.refused++;
        this.#setting.terminal.refused(line);
        throw error;
      });
      this.steps.tell();
    });
    return Promise.race([done, opened]);
  }

  message(message: Message, frame: Frame): void {
    const { live, terminal } = this.#setting;
    if (message.type === 'gesture') {
      if (/ the dialog/.test(`${message.parts[0]}`)) this.#dialog = null;
      void this.#enqueue(() => this.#gesture(message, frame));
    } else if (message.type === 'check') void this.#enqueue(() => this.#check(message.options, frame));
    else if (message.type === 'ask') {
      this.#tabs.front = frame.page();
      void this.#enqueue(() => this.#ask(`${message.question}`));
    } else if (message.type === 'undo') void this.#enqueue(() => this.#undo());
    else if (message.type === 'point') void live.show({ mode: message.isOn ? 'pointing' : 'recording' });
    else if (message.type === 'moved') this.opened(frame.page(), message.address, message.isBack ? 'back' : 'navigate');
    else if (message.type === 'finish') terminal.close();
  }

  opened(page: Page, address: string, how: string): void {
    const { world } = this.#setting;
    const body =
      how === 'reload'
        ? 'I reload the page'
        : how.startsWith('back')
          ? 'I go back'
          : `I navigate to ${quote(routeOf(world.baseUrl, address))}`;
    if (!/^https?:/.test(address)) return;
    void this.#enqueue(async () => {
      await this.#tabs.navigateIn(page);
      this.#put({ bodies: [this.#variables.within(body)] });
    });
  }

  newTab(page: Page): void {
    if (this.#setting.live.state.mode === 'paused') return;
    void this.#enqueue(async () => {
      if ((await page.opener()) || performance.now() - this.#steppedAt < AT_ONCE_MS) this.#tabs.front = page;
      else this.opened(page, page.url(), 'navigate');
    });
  }

  download(file: BrowserDownload): void {
    void this.#enqueue(() => {
      keepDownload(this.#setting.session.current(), file);
      const { last } = this.steps;
      const isClick = last?.id !== undefined && /^I click /.test(last.bodies[0] ?? '');
      if (!isClick || performance.now() - this.#steppedAt > ANSWER_MS) return;
      this.steps.put({ ...last, bodies: last.bodies.map((body) => body.replace('I click', 'I download')) });
      this.#tabs.front = this.#setting.world.page;
    });
  }

  dialog(dialog: Dialog): void {
    const { live, session, terminal } = this.#setting;
    if (dialog.type() === 'beforeunload') return void dialog.accept().catch(() => {});
    if (session.attempt && isAnswerWaiting(session.attempt)) return;
    this.#dialog = dialog;
    if (live.state.mode !== 'paused' && session.settings.wantsWindow) return;
    terminal.note(`The page asks ${quote(dialog.message())}. Type: I accept the dialog, or: I dismiss the dialog`);
    this.#onDialog();
  }

  closed(): void {
    this.#setting.terminal.close();
  }

  async run(): Promise<void> {
    const { live, world, terminal, session } = this.#setting;
    live.listen(world.context, this);
    await live.show({
      mode: 'recording',
      note: 'Recording. Use the app.',
      names: session.config.names,
    });
    for await (const line of terminal.lines()) {
      if (/^(done|exit|quit)$/.test(line)) break;
      await this.#typed(line);
    }
    await this.#answer('');
    await this.#queue;
    await live.show({ mode: 'paused' });
    await this.#enqueue(() => this.#keepSecret());
    live.hearer = null;
    clearTimeout(this.#quiet);
    this.steps.tell();
  }
}

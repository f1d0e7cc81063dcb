// Shifts the date in a frame or a worker. Timers and `performance.now` stay as they are. It is bundled by itself.

export interface ClockSetting {
  /** What is added to the real time, in milliseconds. */
  offset: number;
  /** Of two settings, the one with the higher number holds. */
  turn: number;
}

type Call = (call: (...args: unknown[]) => unknown, args: unknown[]) => unknown;
interface Instant {
  toZonedDateTimeISO(zone: unknown): Record<string, () => unknown>;
}
interface Globals {
  __cabinetVerifyClock?: (setting: ClockSetting) => void;
  Temporal?: { Now: { timeZoneId(): string }; Instant: { fromEpochMilliseconds(ms: number): Instant } };
}

const CHANNEL = 'cabinet-verify-clock';
const globals = globalThis as Globals;
let current: ClockSetting = { offset: 0, turn: -1 };

function replace(owner: object, name: string, call: Call): void {
  const apply = (target: CallableFunction, self: unknown, args: unknown[]): unknown =>
    call((...given) => Reflect.apply(target, self, given), args);
  if (name in owner) Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
}

function replaceAccessor(owner: object, name: string, side: 'get' | 'set', call: Call): void {
  const property = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  replace(property, side, call);
  Object.defineProperty(owner, name, property);
}

function shiftDates(): void {
  replace(Date, 'now', (call) => Number(call()) + current.offset);
  const { now } = Date;
  globalThis.Date = new Proxy(Date, {
    construct: (Real, args, Own) => Reflect.construct(Real, args.length > 0 ? args : [now()], Own),
    apply: (Real) => `${new Real(now())}`,
  });
  Date.prototype.constructor = Date;
  replaceAccessor(Performance.prototype, 'timeOrigin', 'get', (call) => Number(call()) + current.offset);

  const orNow: Call = (call, [date]) => call(date === undefined ? now() : date);
  replace(Intl.DateTimeFormat.prototype, 'formatToParts', orNow);
  replaceAccessor(Intl.DateTimeFormat.prototype, 'format', 'get', (get) => {
    const format = get() as Parameters<Call>[0];
    return (date: unknown): unknown => orNow(format, [date]);
  });

  const { Now, Instant } = globals.Temporal ?? {};
  if (!Now || !Instant) return;
  const zoned: (args: unknown[]) => Record<string, () => unknown> = ([zone = Now.timeZoneId()]) =>
    Instant.fromEpochMilliseconds(now()).toZonedDateTimeISO(zone);
  replace(Now, 'instant', () => Instant.fromEpochMilliseconds(now()));
  replace(Now, 'zonedDateTimeISO', (_call, args) => zoned(args));
  for (const part of ['DateTime', 'Date', 'Time'])
    replace(Now, `plain${part}ISO`, (_call, args) => zoned(args)[`toPlain${part}`]?.());
}

/** The browser holds a cookie's end against the real time. */
function shiftCookies(): void {
  const real = (ms: number): Date => new Date(ms > 86_400_000 ? ms - current.offset : ms);
  replaceAccessor(Document.prototype, 'cookie', 'set', (call, [cookie]) =>
    call(
      `${cookie}`.replace(/(?<=;\s*expires=)[^;]+/i, (end) =>
        Number.isNaN(Date.parse(end)) ? end : real(Date.parse(end)).toUTCString(),
      ),
    ),
  );
}

/** A worker that is made from a blob has no request in which its script could be changed. */
function shiftBlobWorkers(scriptFor: (setting: ClockSetting) => string): void {
  const blobs = new Map<unknown, unknown>();
  replace(URL, 'createObjectURL', (call, [blob]) => {
    const address = call(blob);
    blobs.set(address, blob);
    return address;
  });
  replace(URL, 'revokeObjectURL', (call, [address]) => {
    blobs.delete(address);
    return call(address);
  });
  globalThis.Worker = new Proxy(Worker, {
    construct(Real, [address, ...rest], Own): object {
      const blob = blobs.get(address);
      const shifted = blob instanceof Blob && new Blob([scriptFor(current), blob], { type: blob.type });
      return Reflect.construct(Real, [shifted ? URL.createObjectURL(shifted) : address, ...rest], Own);
    },
  });
}

/** `self` is the function that holds this script, and takes a setting. */
export function setClock(setting: ClockSetting, self: CallableFunction): void {
  if (!globals.__cabinetVerifyClock) {
    const take = (next: ClockSetting): void => {
      if (next.turn > current.turn) current = next;
    };
    // Nothing else reaches a shared worker that is running.
    const channel = new BroadcastChannel(CHANNEL);
    channel.onmessage = ({ data }): void => take(data);
    const value = (next: ClockSetting): void => {
      take(next);
      channel.postMessage(current);
    };
    Object.defineProperty(globalThis, '__cabinetVerifyClock', { value });
    shiftDates();
    if ('Document' in globalThis) shiftCookies();
    if ('Worker' in globalThis) shiftBlobWorkers((own) => `(${self})(${JSON.stringify(own)});`);
  }
  globals.__cabinetVerifyClock?.(setting);
}

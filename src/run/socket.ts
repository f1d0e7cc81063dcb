// Carries the workers' calls to the run's host over a local socket, which serves processes and threads alike.
import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, VerifyError } from '../core/errors.js';
import { parseJson } from '../core/text.js';
import { invoke, LINK_METHODS, linkThrough, type RunLink } from './link.js';

interface Message {
  id?: number;
  method?: keyof RunLink;
  args?: unknown[];
  value?: unknown;
  error?: string;
  stop?: true;
}

function send(socket: Socket, message: Message): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

function listen(socket: Socket, onMessage: (message: Message) => void): void {
  let rest = '';
  socket.setEncoding('utf8').on('error', () => {});
  // Not through readline, which also ends a line at U+2028.
  socket.on('data', (data: string) => {
    const lines = (rest + data).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) onMessage((parseJson(line) ?? {}) as Message);
  });
}

function newAddress(): string {
  const name = `cabinet-verify-${randomBytes(8).toString('hex')}`;
  if (process.platform === 'win32') return `\\\\.\\pipe\\${name}`;
  // A socket's path may have about 100 characters.
  return join(tmpdir().length < 64 && existsSync(tmpdir()) ? tmpdir() : '/tmp', name);
}

export interface RunSocket {
  address: string;
  /** Tells every worker to close its browser and leave, and resolves when all have. */
  stopWorkers(): Promise<unknown>;
  close(): void;
}

export function serveSocket(link: RunLink): RunSocket {
  const address = newAddress();
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.unref().on('close', () => sockets.delete(socket)));
    const gone = new Promise((resolve) => socket.once('close', resolve));
    listen(socket, ({ id, method, args = [] }) => {
      if (!method || !LINK_METHODS.includes(method)) return;
      invoke(link, method, args).then(
        (value) => {
          if (method === 'beginAttempt') void gone.then(() => link.endTurn(`${value}`));
          send(socket, { id, value });
        },
        (error: unknown) => send(socket, { id, error: messageOf(error) }),
      );
    });
  });
  // Only a parallel run needs the socket, and its workers report it if they cannot connect.
  server
    .on('error', () => {})
    .listen(address)
    .unref();
  if (process.platform !== 'win32' && existsSync(address)) chmodSync(address, 0o600);
  const stop = (socket: Socket): Promise<unknown> => {
    send(socket, { stop: true });
    return new Promise((resolve) => socket.once('close', resolve));
  };
  return { address, stopWorkers: () => Promise.all([...sockets].map(stop)), close: () => void server.close() };
}

/** `onStop` runs once, when the host says stop or is gone. From then on, no call returns. */
export function joinSocket(address: string, onStop: () => Promise<void>): RunLink {
  const socket = connect(address);
  const calls = new Map<number | undefined, { resolve(value: unknown): void; reject(error: Error): void }>();
  let [nextId, stopping] = [0, false];
  const stop = (): void => {
    if (!stopping) void onStop().finally(() => socket.destroy());
    stopping = true;
  };
  socket.on('close', stop).on('error', (error: NodeJS.ErrnoException) => {
    if (error.syscall === 'connect')
      process.stderr.write(`A worker cannot reach its run: ${error.message}. Check that TMPDIR is writable.\n`);
  });
  listen(socket, (message) => {
    const call = calls.get(message.id);
    calls.delete(message.id);
    if (message.stop) stop();
    else if (message.error === undefined) call?.resolve(message.value);
    else call?.reject(new VerifyError(message.error));
  });
  return linkThrough(
    (method, args) =>
      new Promise((resolve, reject) => {
        calls.set(++nextId, { resolve, reject });
        if (!stopping) send(socket, { id: nextId, method, args });
      }),
  );
}

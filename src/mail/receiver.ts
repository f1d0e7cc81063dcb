// Receives the app's e-mail on this machine, keeps it in memory and passes nothing on.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import type * as Smtp from 'smtp-server';
import { codeOf, messageOf, VerifyError } from '../core/errors.js';
import { LIMITS, sizeLabel } from '../core/limits.js';
import type { Envelope, Mailbox } from './mailbox.js';

function cannotListen(port: number, error: unknown): VerifyError {
  const why =
    codeOf(error) === 'EADDRINUSE'
      ? "another program has that port. Stop it, or take another port here and in the app's mail settings. If it is a Mailpit, set CABINET_VERIFY_MAILPIT_URL instead"
      : `it cannot be opened (${messageOf(error)}). Take a port above 1024, here and in the app's mail settings`;
  return new VerifyError(`CABINET_VERIFY_SMTP_PORT is ${port}, but ${why}.`);
}

/** It takes any sign-in, offers no TLS, and does not keep the process alive. */
export async function receiveOn(port: number): Promise<Mailbox> {
  const { SMTPServer } = createRequire(import.meta.url)('smtp-server') as typeof Smtp;
  const envelopes: Envelope[] = [];
  const bodies = new Map<string, Buffer>();
  let keptBytes = 0;

  const keep = (to: string[], body: Buffer | null): void => {
    const id = `${envelopes.length}`;
    envelopes.push({ id, to, isTooLarge: !body });
    if (body) bodies.set(id, body);
    keptBytes += body?.length ?? 0;
    for (const [oldest, { length }] of bodies) {
      if (keptBytes <= LIMITS.mailboxBytes) break;
      keptBytes -= length;
      bodies.delete(oldest);
    }
  };
  const smtp = new SMTPServer({
    name: 'cabinet-verify',
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    authMethods: ['PLAIN', 'LOGIN', 'CRAM-MD5'],
    authOptional: true,
    allowInsecureAuth: true,
    // An app may keep its connection for the whole run.
    socketTimeout: 86_400_000,
    onAuth: (_auth, _session, done): void => done(null, { user: 'app' }),
    onData(stream, { envelope }, done): void {
      const chunks: Buffer[] = [];
      let size = 0;
      stream.on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size <= LIMITS.mailBytes) chunks.push(chunk);
      });
      stream.on('end', () => {
        const fits = size <= LIMITS.mailBytes;
        const to = envelope.rcptTo.map(({ address }) => address);
        keep(to, fits ? Buffer.concat(chunks) : null);
        const refusal = `The message is over the limit of ${sizeLabel(LIMITS.mailBytes)}`;
        done(fits ? null : Object.assign(new Error(refusal), { responseCode: 552 }));
      });
    },
  });
  // A sender that breaks off is no failure of the run's.
  smtp.on('error', () => {});
  const server = smtp.listen(port, '127.0.0.1').unref();
  server.on('connection', (socket) => socket.unref());
  await once(server, 'listening').catch((error: unknown) => Promise.reject(cannotListen(port, error)));
  return {
    async watch(): Promise<() => Promise<Envelope[]>> {
      const { length } = envelopes;
      return async () => envelopes.slice(length);
    },
    read: async (id) => bodies.get(id),
  };
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { createTransport } from 'nodemailer';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../fixtures/example/app/server.mjs';
import { mailpitAt } from '../../src/mail/mailpit.ts';
import { parseMessage } from '../../src/mail/message.ts';
import { receiveOn } from '../../src/mail/receiver.ts';

test('the receiver lists what came after a moment, with its hidden recipients, and refuses what is too large', async () => {
  const port = await freePort();
  const mailbox = await receiveOn(port);
  const transport = createTransport({ host: '127.0.0.1', port, auth: { user: 'any', pass: 'one' } });
  const send = (more) => transport.sendMail({ from: 'a@example.test', to: 'b@example.test', ...more });
  await send({ text: 'Before' });
  const since = await mailbox.watch();
  await send({ bcc: 'c@example.test', subject: 'Grüße', text: '.\nAfter' });
  await expect(send({ attachments: [{ content: Buffer.alloc(20 * 1024 * 1024) }] })).rejects.toThrow(/552.*25 MB/);
  const [first, second] = await since();
  expect([first.to, second.isTooLarge]).toEqual([['b@example.test', 'c@example.test'], true]);
  expect(await parseMessage(await mailbox.read(first.id))).toMatchObject({ subject: 'Grüße', text: '.\nAfter\n' });
  await expect(receiveOn(port)).rejects.toThrow(/another program has that port/);
});

async function serving(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

test("of a Mailpit's messages, all those count that are new by its own clock", async () => {
  const messages = [];
  const add = (ID) =>
    messages.unshift({ ID, Created: '2001-01-01T00:00:00Z', Size: 1, To: null, Bcc: [{ Address: ID }] });
  const host = await serving((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://a');
    if (request.headers.authorization !== `Basic ${btoa('me:a@b')}`) return response.writeHead(401).end();
    const [start, limit] = ['start', 'limit'].map((key) => Number(searchParams.get(key)));
    response.end(
      pathname === '/pit/api/v1/messages' ? JSON.stringify({ messages: messages.slice(start, start + limit) }) : '',
    );
  });
  add('old');
  const since = await mailpitAt(`http://me:a%40b@${host}/pit`).watch();
  const names = Array.from({ length: 250 }, (_each, at) => `new-${at}`);
  names.forEach(add);
  expect((await since()).flatMap(({ to }) => to)).toEqual(names);
  await expect(mailpitAt(`http://${host}/pit`).watch()).rejects.toThrow(/wants a sign-in/);
  await expect(mailpitAt(`http://me:a%40b@${host}`).watch()).rejects.toThrow(/is http:\/\/127.*is no Mailpit/);
  await expect(mailpitAt(`http://127.0.0.1:${await freePort()}`).watch()).rejects.toThrow(/no web server answers/);
});

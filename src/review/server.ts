// The review's HTTP server: loopback only, behind a token, and serving nothing but its own page and what was captured.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { codeOf, messageOf, VerifyError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { parseJson } from '../core/text.js';
import { ReviewApi } from './api.js';
import type { ReviewQueue } from './queue.js';
import { type Reply, RequestError } from './reply.js';

const TYPES: Partial<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
};
const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

function loadAssets(): Map<string, Reply> {
  const folder = new URL('./page/', import.meta.url);
  const assets = new Map<string, Reply>();
  for (const name of readdirSync(folder)) {
    const type = TYPES[extname(name)];
    if (type)
      assets.set(name === 'index.html' ? '' : name, {
        headers: { 'content-type': type },
        body: readFileSync(new URL(name, folder)),
      });
  }
  return assets;
}

/** The path after the token. Checking Host stops DNS rebinding; checking Origin stops other sites' requests. */
function admit({ headers, method, url = '', socket }: IncomingMessage, token: string): string {
  const hosts = [`127.0.0.1:${socket.localPort}`, `localhost:${socket.localPort}`];
  if (!hosts.includes(headers.host ?? '')) throw new RequestError(403, 'Forbidden: unexpected Host.');
  if ((method !== 'GET' || headers.origin) && headers.origin !== `http://${headers.host}`)
    throw new RequestError(403, 'Forbidden: unexpected Origin.');
  const [prefix, given] = [Buffer.from(`/${token}/`), Buffer.from(url).subarray(0, token.length + 2)];
  if (given.length !== prefix.length || !timingSafeEqual(given, prefix)) {
    throw new RequestError(403, 'Forbidden: open the whole address that cabinet-verify-review printed.');
  }
  return url.slice(prefix.length).split('?', 1)[0] ?? '';
}

async function readBody(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= LIMITS.lineBytes) chunks.push(chunk);
  }
  if (size > LIMITS.lineBytes)
    throw new RequestError(413, 'Not recorded: the notes are over the limit of 64 KB; shorten them.');
  return parseJson(Buffer.concat(chunks).toString());
}

export async function serveReview(
  root: string,
  queue: ReviewQueue,
  port: number,
): Promise<{ url: string; close(): void }> {
  const token = randomBytes(16).toString('hex');
  const assets = loadAssets();
  const api = new ReviewApi(root, queue);

  const route = async (request: IncomingMessage): Promise<Reply> => {
    const path = admit(request, token);
    if (request.method === 'POST') return api.post(path, await readBody(request));
    if (request.method !== 'GET') throw new RequestError(405, 'Method not allowed.');
    const reply = assets.get(path) ?? (await api.get(path, request.headers['if-none-match']));
    if (!reply) throw new RequestError(404, 'Not found.');
    return reply;
  };
  const respond = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const {
      status = 200,
      headers,
      body,
    } = await route(request).catch(
      (error: unknown): Reply => ({
        status: error instanceof RequestError ? error.status : 500,
        headers: { 'content-type': 'text/plain; charset=utf-8' },
        body: messageOf(error),
      }),
    );
    response.writeHead(status, { ...HEADERS, ...headers }).end(body);
  };

  const server = createServer(respond).listen(port, '127.0.0.1');
  await once(server, 'listening').catch((error: unknown) => {
    throw codeOf(error) === 'EADDRINUSE'
      ? new VerifyError(`Port ${port} is in use. Choose another with --port, or leave it out.`)
      : error;
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`,
    close: () => server.close().closeAllConnections(),
  };
}

// What the review server answers with.
import { VerifyError } from '../core/errors.js';

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

export class RequestError extends VerifyError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function json(value: unknown, headers: Record<string, string> = {}): Reply {
  return { headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(value) };
}

export function alreadyAnswered(): RequestError {
  return new RequestError(409, 'This check was answered elsewhere meanwhile, or its record is gone. Look again.');
}

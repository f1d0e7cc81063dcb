// Errors whose message is meant for the user: it names the cause and the fix.

export class VerifyError extends Error {
  override name = 'VerifyError';
}

/** A command line that cannot be understood. The bins exit with 2. */
export class UsageError extends VerifyError {
  override name = 'UsageError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function firstLine(text: string): string {
  return text.trim().split('\n', 1)[0] ?? '';
}

export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | null)?.code;
}

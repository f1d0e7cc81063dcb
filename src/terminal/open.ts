// Opens a file or an address in the desktop's own viewer.
import { spawn } from 'node:child_process';

/** No shell is involved on any platform, so the target stays text. */
export function openCommand(platform: NodeJS.Platform, target: string): [string, string[]] {
  if (platform === 'darwin') return ['open', [target]];
  return platform === 'win32' ? ['rundll32', ['url.dll,FileProtocolHandler', target]] : ['xdg-open', [target]];
}

export function openExternally(target: string, onFailure: (problem: string) => void): void {
  const [command, args] = openCommand(process.platform, target);
  spawn(command, args, { stdio: 'ignore', detached: true })
    .on('error', (error) => onFailure(`could not start ${command} (${error.message}); open it yourself`))
    .unref();
}

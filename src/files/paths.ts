// Paths within a project's e2e folder.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';

/** The e2e folder: the working directory, or its `e2e/` when a bin is called from the project's root. */
export function findRoot(cwd: string = process.cwd()): string {
  const isRoot = (folder: string): boolean => ['features', 'reports'].some((name) => existsSync(join(folder, name)));
  const nested = join(cwd, 'e2e');
  return existsSync(join(nested, 'features')) || (!isRoot(cwd) && isRoot(nested)) ? nested : cwd;
}

/** As paths are stored: relative to the root, with forward slashes. */
export function storedPath(root: string, path: string): string {
  return relative(root, resolve(root, path)).split(sep).join('/');
}

/** The real path of a stored path, if it is a file inside `folder` of the root. Links that lead out do not count. */
export function fileWithin(root: string, folder: string, path: string): string | null {
  try {
    const real = realpathSync(resolve(root, path));
    const inner = relative(realpathSync(join(root, folder)), real);
    return inner.split(sep)[0] !== '..' && !isAbsolute(inner) && statSync(real).isFile() ? real : null;
  } catch {
    return null;
  }
}

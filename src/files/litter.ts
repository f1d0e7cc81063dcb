// Files that a desktop or an editor leaves beside a project's own.
import { basename } from 'node:path';

const DESKTOPS = /^(\.DS_Store|\._.+|Thumbs\.db|ehthumbs\.db|[dD]esktop\.ini)$/;
/** Of Vim, Emacs, Kate, LibreOffice and JetBrains' editors. */
const EDITORS = /^(\..+\.(sw[g-p]|kate-swp)|.+~|\.#.+|#.+#|\.~lock\..+#|.+___jb_(tmp|old)___)$/;

export function isLitter(path: string): boolean {
  const name = basename(path);
  return DESKTOPS.test(name) || EDITORS.test(name);
}

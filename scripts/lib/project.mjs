// Sets up a consuming project the way a user does: install.sh, the packed tarball, npm install.
import { spawn, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const repo = fileURLToPath(new URL('../..', import.meta.url));

export function onPath(program) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/** The environment without what would steer a run, or tie npm to this repository. */
export function plainEnv(extra = {}) {
  const steers =
    /^(CABINET_VERIFY_(?!BROWSER_PATH)|HEADLESS$|SLOW_MO$|FORCE_COLOR$|NO_COLOR$|NODE_OPTIONS$|npm_(config_local_prefix|package|lifecycle))/;
  return { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !steers.test(name))), ...extra };
}

/** Another home, with npm's settings and cache still those of the real one. */
export function homeEnv(home) {
  const npm = { npm_config_cache: join(homedir(), '.npm'), npm_config_userconfig: join(homedir(), '.npmrc') };
  return { ...npm, ...plainEnv({ HOME: home }) };
}

/** Runs a command to its end. Its output is shown only if it fails. */
export function must(command, args, options) {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    ...options,
  });
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed\n${error?.message ?? ''}${stdout}${stderr}`);
  return stdout;
}

/** Does not block, so that a server in this process can answer the command. */
export function run(command, args, options) {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on('data', (data) => {
        output += data;
      });
    }
    child.on('error', reject).on('close', (code) => resolve({ code: code ?? 1, output }));
  });
}

export function npmInstall(cwd, env, ...packages) {
  must('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error', ...packages], {
    cwd,
    env,
  });
}

/** Packs this checkout into `<folder>/home` and scaffolds `<folder>/project/e2e`, whose path it returns. */
export function installProject(folder, ...packages) {
  const [project, env] = [join(folder, 'project'), homeEnv(join(folder, 'home'))];
  const e2e = join(project, 'e2e');
  mkdirSync(project, { recursive: true });
  must('bash', [join(repo, 'install.sh'), '--runtime'], { env });
  must('bash', [join(repo, 'install.sh')], { cwd: project, env });
  // The tarball's content may have changed under the same name.
  for (const stale of ['package-lock.json', 'node_modules/.package-lock.json', 'node_modules/cabinet-verify']) {
    rmSync(join(e2e, stale), { recursive: true, force: true });
  }
  npmInstall(e2e, env, ...packages);
  return e2e;
}

/** Puts the example's walkthroughs in place of the project's own. */
export function useExample(e2e) {
  for (const folder of ['features', 'steps', 'support']) {
    rmSync(join(e2e, folder), { recursive: true, force: true });
    cpSync(join(repo, 'fixtures/example/e2e', folder), join(e2e, folder), { recursive: true });
  }
}

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** Another project, in a git repository of its own, that shares an installed one's packages and configuration. */
export function sibling(e2e, name, files) {
  const root = join(e2e, '..', name);
  writeFiles(root, files);
  for (const file of ['package.json', 'cucumber.js', '.gitignore']) cpSync(join(e2e, file), join(root, file));
  symlinkSync(join(e2e, 'node_modules'), join(root, 'node_modules'));
  commit(root);
  return root;
}

export function git(cwd, ...args) {
  const settings = ['user.name=test', 'user.email=test@example.test', 'commit.gpgsign=false'];
  return must('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd }).trim();
}

export function commit(root) {
  git(root, 'init', '-q');
  git(root, 'add', '-A');
  git(root, 'commit', '-q', '--allow-empty', '-m', 'A change');
  return git(root, 'rev-parse', 'HEAD');
}

export function pendingQuestion(root) {
  try {
    return JSON.parse(readFileSync(join(root, '.verdict-pending.json'), 'utf8'));
  } catch {
    return null;
  }
}

/** Answers through the file exchange until `running` settles, and returns the questions. `answer` gives a verdict, a whole reply or nothing. */
export async function whileAnswering(root, running, answer) {
  const asked = [];
  const ended = running.then(() => true);
  while (!(await Promise.race([ended, sleep(10)]))) {
    const question = pendingQuestion(root);
    if (!question || asked.some(({ requestId }) => requestId === question.requestId)) continue;
    asked.push(question);
    const reply = await answer(question);
    if (reply)
      writeFiles(root, {
        '.verdict-response.json': JSON.stringify(typeof reply === 'string' ? { verdict: reply } : reply),
      });
  }
  return asked;
}

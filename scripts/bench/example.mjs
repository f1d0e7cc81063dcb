// What REUSE_SIGN_IN and --parallel 2 gain on the example app's walkthroughs.
import { startApp } from '../../fixtures/example/app/server.mjs';
import { sibling, useExample } from '../lib/project.mjs';
import { compare, timeCucumber } from './measure.mjs';

export async function example(e2e) {
  const app = await startApp();
  const cwd = sibling(e2e, 'example', {});
  useExample(cwd);
  const env = { ...app.env, CABINET_VERIFY_DEFER_HUMAN: '1' };
  const plain = () => timeCucumber(cwd, env);
  await compare(
    'Example with REUSE_SIGN_IN, against without',
    () => timeCucumber(cwd, { ...env, CABINET_VERIFY_REUSE_SIGN_IN: '1' }),
    plain,
  );
  await compare('Example with --parallel 2, against serial', () => timeCucumber(cwd, env, '--parallel', '2'), plain);
  app.close();
}

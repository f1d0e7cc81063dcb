// `cabinet-verify/steps`: the everyday steps and checks. A project opts in by importing it.
import './index.js';
import { defineEverydaySteps } from './cucumber/everyday-steps.js';

export { defineCheck } from './cucumber/world.js';

defineEverydaySteps();

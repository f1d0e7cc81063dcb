// Leave `paths` out: Cucumber would add them to the file named in `npm run verify:scenario -- FILE`.
export default {
  import: ['support/**/*.ts', 'steps/**/*.ts'],
  format: ['summary'],
};

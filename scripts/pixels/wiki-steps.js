import { When } from '@cucumber/cucumber';
import 'cabinet-verify';

When('I search for {string}', async function (words) {
  await this.page.getByRole('searchbox').first().fill(words);
});

When('I open the {string} tab', async function (name) {
  await this.page.locator('.tc-sidebar-tabs .tc-tab-buttons').first().getByText(name, { exact: true }).click();
});

// Chooses the mailbox that the settings name.
import type { Settings } from '../settings/settings.js';
import type { Mailbox } from './mailbox.js';
import { mailpitAt } from './mailpit.js';
import { receiveOn } from './receiver.js';

export async function openMailbox({ smtpPort, mailpitUrl }: Settings): Promise<Mailbox | undefined> {
  return smtpPort ? receiveOn(smtpPort) : mailpitUrl ? mailpitAt(mailpitUrl) : undefined;
}

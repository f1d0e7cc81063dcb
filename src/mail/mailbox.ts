// Where the app's e-mail arrives.

export interface Envelope {
  id: string;
  /** Every recipient, also those of Cc and Bcc. */
  to: string[];
  isTooLarge: boolean;
}

export interface Mailbox {
  /** Gives a function that lists what has come since this call, oldest first. */
  watch(): Promise<() => Promise<Envelope[]>>;
  /** The message as it was sent. */
  read(id: string): Promise<Buffer | undefined>;
}

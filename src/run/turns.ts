// Lets scenarios run side by side, but for those that have to be alone. They start in the order in which they asked.

export class Turns {
  readonly #running = new Set<{ isAlone: boolean }>();
  readonly #waiting: { isAlone: boolean; start(): void }[] = [];

  #startNext(): void {
    for (let [next] = this.#waiting; next; [next] = this.#waiting) {
      if (this.#running.size > 0 && [next, ...this.#running].some(({ isAlone }) => isAlone)) return;
      this.#running.add(next);
      this.#waiting.shift()?.start();
    }
  }

  /** Resolves to the function that ends the turn. */
  take(isAlone: boolean): Promise<() => void> {
    return new Promise((resolve) => {
      const end = (): void => {
        this.#running.delete(turn);
        this.#startNext();
      };
      const turn = { isAlone, start: (): void => resolve(end) };
      this.#waiting.push(turn);
      this.#startNext();
    });
  }
}

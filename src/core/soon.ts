/** A result that may be there at once. In a short step, waiting for it would cost more than all the rest. */
export type Soon<T> = T | Promise<T>;

export function andThen<T, Next>(result: Soon<T>, next: (value: T) => Soon<Next>): Soon<Next> {
  return result instanceof Promise ? result.then(next) : next(result);
}

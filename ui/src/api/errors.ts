/** The status of a request that got no answer. */
export const NO_ANSWER = 0;

export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message?: string) {
    super(message ?? (status === NO_ANSWER ? "The server cannot be reached." : `The server answered ${status}.`));
    this.status = status;
  }
}

/** Whether the server turned down what was asked, so that asking again is of no use. */
export function isRefusal(error: unknown): error is ApiError {
  return (
    error instanceof ApiError && error.status >= 400 && error.status < 500 && ![401, 408, 429].includes(error.status)
  );
}

/** The status of a request that got no answer. */
export const NO_ANSWER = 0;

export class ApiError extends Error {
  readonly status: number;
  /** The API always gives a message. An error without one came from something in between, such as a proxy. */
  readonly isFromApi: boolean;

  constructor(status: number, message?: string) {
    super(message ?? (status === NO_ANSWER ? "The server cannot be reached." : `The server answered ${status}.`));
    this.status = status;
    this.isFromApi = message !== undefined;
  }
}

/** Whether the server turned down what was asked, so that asking again is of no use. */
export function isRefusal(error: unknown): error is ApiError {
  return (
    error instanceof ApiError && error.status >= 400 && error.status < 500 && ![401, 408, 429].includes(error.status)
  );
}

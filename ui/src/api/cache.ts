import { MutationCache, type Query, QueryClient, type QueryKey } from "@tanstack/react-query";
import { toast } from "../components/Toasts";
import { sleep } from "../time";
import { useConnection } from "./client";
import { isRefusal } from "./errors";

const RETRY_MS = 2000;
const REREAD_GAP_MS = 150;

// A local server answers even when the browser calls itself offline, hence the network mode.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      refetchOnWindowFocus: false,
      retry: (_, error) => !isRefusal(error) && !useConnection.getState().signedOut,
      retryDelay: RETRY_MS,
    },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onError: (error, _variables, _result, mutation) => {
      if (!mutation.meta?.showsOwnError) toast(error.message, "error");
    },
  }),
});

const due = new Set<Query>();
const rereading = new Map<Query, Promise<void>>();

/** Reads the queries under a key again. A burst of calls shares its reads, and one read starts after the last call. */
export async function refresh(queryKey: QueryKey) {
  const queries = queryClient.getQueryCache().findAll({ queryKey });
  for (const query of queries) {
    due.add(query);
    if (!rereading.has(query)) rereading.set(query, reread(query));
  }
  await Promise.all(queries.map((query) => rereading.get(query)));
}

async function reread(query: Query) {
  while (due.has(query)) {
    // A read that is under way may have missed the change, so it does not count.
    if (query.state.fetchStatus === "idle") due.delete(query);
    await queryClient.invalidateQueries({ queryKey: query.queryKey, exact: true }, { cancelRefetch: false });
    if (due.has(query)) await sleep(REREAD_GAP_MS);
  }
  rereading.delete(query);
}

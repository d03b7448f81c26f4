import { useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { navigate } from "wouter/use-browser-location";
import { queryClient } from "../api/cache";
import { answer, api, useConnection } from "../api/client";
import { Button, ErrorText, Field } from "../components/controls";
import logo from "./logo.svg";

async function signIn(linkOrToken: string) {
  const token = linkOrToken.trim().replace(/^.*#token=/, "");
  await answer(api.POST("/api/v1/session", { body: { token } }));
  queryClient.removeQueries();
  useConnection.setState({ signedOut: false });
  if (location.pathname === "/sign-in") navigate("/", { replace: true });
}

export async function signOut() {
  await answer(api.DELETE("/api/v1/session"));
  useConnection.setState({ signedOut: true });
}

export function SignIn() {
  const { mutate, error, isPending } = useMutation({ mutationFn: signIn, meta: { showsOwnError: true } });
  useEffect(() => {
    function takeTokenFromAddress() {
      const { hash, pathname } = location;
      if (!hash.startsWith("#token=")) return;
      navigate(pathname, { replace: true });
      mutate(hash);
    }
    takeTokenFromAddress();
    addEventListener("hashchange", takeTokenFromAddress);
    return () => removeEventListener("hashchange", takeTokenFromAddress);
  }, [mutate]);

  return (
    <main className="sign-in">
      <title>Sign in · gazenote</title>
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          mutate(String(new FormData(event.currentTarget).get("token")));
        }}
      >
        <img src={logo} alt="" width={40} height={40} />
        <h1>Sign in to gazenote</h1>
        <p className="muted">
          Open the link that <code>gazenote up</code> or <code>scripts/start</code> printed in the terminal, or paste it
          here. The token is also in the file <code>token</code> in the data folder.
        </p>
        <Field label="Sign-in link or token">
          <input name="token" type="password" required autoComplete="off" />
        </Field>
        <ErrorText error={error} />
        <Button type="submit" look="primary" disabled={isPending}>
          Sign in
        </Button>
      </form>
    </main>
  );
}

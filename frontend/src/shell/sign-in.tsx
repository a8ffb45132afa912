import clsx from "clsx";

import type { Credentials } from "@/api/schema";
import { Button } from "@/ui/button";
import { CARD } from "@/ui/card";
import { Field, Form, Input } from "@/ui/fields";
import { Title } from "@/ui/page";
import { Failure, Notice } from "@/ui/states";

import { Logo } from "./logo";

interface Props {
  hasExpired: boolean;
  isBusy: boolean;
  error: Error | null;
  onSubmit: (credentials: Credentials) => void;
}

export function SignIn({ hasExpired, isBusy, error, onSubmit }: Props) {
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center px-4 pt-8 pb-24">
      <Title parts={["Sign in"]} />
      <Logo className="size-9" />
      <h1 className="mt-4 text-xl font-semibold tracking-tight">Sign in to DataMind</h1>
      <Form
        className={clsx(CARD, "mt-5 space-y-4 p-5")}
        onSubmit={(text) => onSubmit({ email: text("email").trim(), password: text("password") })}
      >
        {hasExpired && !error && (
          <Notice tone="accent">You have been signed out. Sign in to go on where you were.</Notice>
        )}
        <Field label="Email">
          <Input name="email" inputMode="email" autoComplete="username" defaultValue="analyst@localhost" required />
        </Field>
        <Field label="Password">
          <Input name="password" type="password" autoComplete="current-password" required autoFocus />
        </Field>
        <Failure error={error} />
        <Button type="submit" look="primary" busy={isBusy} className="w-full">
          Sign in
        </Button>
      </Form>
      <p className="mt-4 text-[13px] text-muted">
        No password yet? Open the link that <code className="text-ink">datamind serve</code> printed, or set one with{" "}
        <code className="whitespace-nowrap text-ink">datamind password</code>.
      </p>
    </main>
  );
}

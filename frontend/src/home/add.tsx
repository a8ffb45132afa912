import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import { FileUp, X } from "lucide-react";
import { use, useState } from "react";
import { useDropzone } from "react-dropzone";

import { showsOwnError } from "@/api/cache";
import { api, body, unreachable } from "@/api/client";
import { bytes } from "@/lib/format";
import { Button, IconButton } from "@/ui/button";
import { Card } from "@/ui/card";
import { Field, Form, Input } from "@/ui/fields";
import { Progress } from "@/ui/progress";
import { Failure, Notice } from "@/ui/states";

import { type Upload, Uploads, useArrival } from "./uploads";

const EXAMPLE = "penguins.csv";
const KAGGLE_NAME = /^[\w-]+\/[\w.-]+$/;

async function fetchExample() {
  const response = await fetch(`/ui/${EXAMPLE}`).catch(() => Promise.reject(unreachable()));
  return [new File([await response.blob()], EXAMPLE)];
}

export function AddDataset() {
  const { uploads, send } = use(Uploads);
  const zone = useDropzone({ onDrop: send, noClick: true, noKeyboard: true });
  const example = useMutation({ mutationFn: fetchExample, onSuccess: send });
  return (
    <Card>
      <div className="grid gap-5 p-4 md:grid-cols-[3fr_2fr]">
        <div
          {...zone.getRootProps()}
          className={clsx(
            "flex flex-col items-center justify-center rounded-lg border border-dashed px-4 py-6 text-center transition-colors",
            zone.isDragActive ? "border-accent bg-tint" : "border-edge bg-page",
          )}
        >
          <input {...zone.getInputProps()} aria-label="Files to add" />
          <p className="font-medium">Drop a table here</p>
          <p className="mt-0.5 text-[13px] text-muted">CSV, Excel, JSON or Parquet, also zipped</p>
          <Button look="primary" icon={FileUp} className="mt-3" onClick={zone.open}>
            Choose files
          </Button>
        </div>
        <div className="flex min-w-0 flex-col justify-center gap-4">
          <Address />
          <p className="text-[13px] text-muted">
            Nothing at hand?{" "}
            <button type="button" className="link" onClick={() => example.mutate()}>
              Add the example
            </button>
            , a table of penguins.
          </p>
        </div>
      </div>
      {uploads.map((each, place) => (
        <UploadRow key={place} upload={each} />
      ))}
    </Card>
  );
}

function Address() {
  const [address, setAddress] = useState("");
  const arrive = useArrival();
  const add = useMutation({
    ...showsOwnError,
    mutationFn: (typed: string) =>
      body(api.POST("/datasets", { body: { url: KAGGLE_NAME.test(typed) ? `kaggle:${typed}` : typed } })),
    onSuccess: async (dataset) => {
      setAddress("");
      await arrive(dataset);
    },
  });
  return (
    <Form className="space-y-2" onSubmit={() => add.mutate(address.trim())}>
      <div className="flex items-end gap-2">
        <Field label="URL or Kaggle name" className="flex-1">
          <Input
            required
            placeholder="https://… or owner/dataset"
            autoCapitalize="none"
            spellCheck={false}
            value={address}
            onChange={(event) => setAddress(event.target.value)}
          />
        </Field>
        <Button type="submit" busy={add.isPending}>
          Fetch
        </Button>
      </div>
      <Failure error={add.error} />
    </Form>
  );
}

function UploadRow({ upload: { file, share, error, dismiss } }: { upload: Upload }) {
  return (
    <div className="flex items-center gap-2 border-t py-3 pr-2 pl-4">
      {error ? (
        <Notice tone="danger" title={`${file.name} was not added`} className="flex-1">
          {error}
        </Notice>
      ) : (
        <div className="min-w-0 flex-1 space-y-2">
          <p className="flex justify-between gap-4 text-[13px]">
            <span className="truncate font-medium">{file.name}</span>
            <span className="whitespace-nowrap text-muted tabular-nums">
              {bytes(Math.round(share * file.size))} of {bytes(file.size)}
            </span>
          </p>
          <Progress label={`Sending ${file.name}`} share={share} />
        </div>
      )}
      <IconButton label={`${error ? "Dismiss" : "Stop sending"} ${file.name}`} icon={X} onClick={dismiss} />
    </div>
  );
}

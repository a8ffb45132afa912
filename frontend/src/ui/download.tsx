import { useMutation } from "@tanstack/react-query";
import { ChevronDown, Download } from "lucide-react";

import { save } from "@/lib/blob";

import { Button } from "./button";
import { Menu, MenuItem } from "./menu";

interface Props<Format extends string> {
  formats: Record<Format, [name: string, use: string]>;
  request: (format: Format) => Parameters<typeof save>[0];
}

export function DownloadMenu<Format extends string>({ formats, request }: Props<Format>) {
  const download = useMutation({ mutationFn: (format: Format) => save(request(format)) });
  return (
    <Menu
      trigger={
        <Button look="primary" icon={Download} busy={download.isPending}>
          Download <ChevronDown className="-mr-1" />
        </Button>
      }
    >
      {(Object.keys(formats) as Format[]).map((format) => (
        <MenuItem key={format} onSelect={() => download.mutate(format)}>
          <span>
            <span className="block font-medium">{formats[format][0]}</span>
            <span className="block text-xs text-muted">{formats[format][1]}</span>
          </span>
        </MenuItem>
      ))}
    </Menu>
  );
}

import { CircleAlert, Cloud, Laptop } from "lucide-react";

import type { ModelStatus } from "@/api/schema";
import { Badge } from "@/ui/badge";
import { Spinner } from "@/ui/button";

export const isHosted = ({ choices }: ModelStatus) => choices.some((choice) => choice.hosted);
export const hasModel = ({ choices }: ModelStatus) => choices.some((choice) => choice.spec !== "none");

export function ModelBadge({ model }: { model: ModelStatus }) {
  if (model.state === "failed") {
    return (
      <Badge tone="danger">
        <CircleAlert /> Model unavailable
      </Badge>
    );
  }
  if (model.state === "starting") {
    return (
      <Badge tone="accent">
        <Spinner /> Model starting
      </Badge>
    );
  }
  return isHosted(model) ? (
    <Badge tone="warning">
      <Cloud /> Hosted model
    </Badge>
  ) : (
    <Badge>
      <Laptop /> {hasModel(model) ? "Local model" : "No model"}
    </Badge>
  );
}

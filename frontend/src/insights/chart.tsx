import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ZoomIn } from "lucide-react";

import { chartQuery } from "@/api/queries";
import { useDataset } from "@/dataset/current";
import { useBlobSource } from "@/lib/blob";
import { Enlarged } from "@/ui/dialog";
import { Scroller } from "@/ui/scroller";
import { Loaded } from "@/ui/states";

interface Props {
  insight: string;
  title: string;
  description: string;
}

export function Chart({ insight, title, description }: Props) {
  const chart = useQuery(chartQuery(useDataset().id, insight));
  return (
    <div className={clsx("min-w-0", !chart.data && "aspect-[8/5]")}>
      <Loaded query={chart}>
        {(image) => (
          <Enlarged
            title={title}
            trigger={
              <button type="button" title="Enlarge" className="block w-full cursor-zoom-in! rounded-md">
                <Picture image={image} description={description} className="max-h-[28rem]" />
                <span className="mt-1 flex items-center justify-center gap-1 text-xs text-muted sm:hidden">
                  <ZoomIn /> Tap to enlarge
                </span>
              </button>
            }
          >
            <Scroller label="Chart" className="max-h-[80dvh]">
              <Picture image={image} description={description} className="min-w-2xl p-3 lg:max-h-[80dvh]" />
            </Scroller>
            <p className="border-t px-4 py-2 text-xs text-muted sm:hidden">Scroll sideways for the rest.</p>
          </Enlarged>
        )}
      </Loaded>
    </div>
  );
}

function Picture({ image, description, className }: { image: Blob; description: string; className: string }) {
  return (
    <img ref={useBlobSource(image)} alt={description} className={clsx("w-full object-contain paper", className)} />
  );
}

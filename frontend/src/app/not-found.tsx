import { Compass } from "lucide-react";

import { ButtonLink } from "@/ui/button";
import { Page } from "@/ui/page";
import { Empty } from "@/ui/states";

export default function NotFound() {
  return (
    <Page title="Not found">
      <Empty
        icon={Compass}
        title="There is no such page"
        action={<ButtonLink href="/">Go to your datasets</ButtonLink>}
      >
        The address may have been cut short.
      </Empty>
    </Page>
  );
}

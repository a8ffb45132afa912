import { Check, LogOut, Monitor, Moon, Sun } from "lucide-react";
import { useTheme } from "next-themes";
import Link from "next/link";
import { usePathname } from "next/navigation";

import type { Status } from "@/api/schema";
import { storeToken } from "@/api/session";
import { ModelBadge } from "@/status/model";
import { IconButton } from "@/ui/button";
import { Menu, MenuItem } from "@/ui/menu";

import { Logo } from "./logo";

const SECTIONS = {
  "/": "Datasets",
  "/chat/": "Chat",
  "/workspace/": "Workspace",
  "/experiments/": "Experiments",
  "/status/": "Status",
};
const THEMES = [
  { name: "light", label: "Light", Icon: Sun },
  { name: "dark", label: "Dark", Icon: Moon },
  { name: "system", label: "As the system", Icon: Monitor },
];

/** The height that is left under the header, which has two rows on a narrow screen. */
export const BELOW_HEADER = "h-[calc(100dvh-5.5rem-1px)] md:h-[calc(100dvh-3.25rem-1px)]";

function signOut() {
  storeToken(null);
  // Where the API reference keeps a token.
  localStorage.removeItem("authorized");
  // Nothing that was read stays in memory.
  location.reload();
}

export function Header({ status }: { status?: Status }) {
  const path = usePathname();
  const current = path.startsWith("/dataset/") ? "/" : path;
  return (
    <header className="border-b bg-surface">
      <div className="page-width flex flex-wrap items-center gap-x-1">
        <Link
          href="/"
          className="mr-auto flex h-12 shrink-0 items-center gap-2 rounded-md -outline-offset-2! md:mr-5 md:h-13"
        >
          <Logo className="size-6" />
          <span className="text-[15px] font-semibold tracking-tight">DataMind</span>
        </Link>
        <nav
          aria-label="Main"
          className="flex h-10 items-start overflow-x-auto max-md:order-last max-md:w-full max-sm:justify-between sm:gap-1 md:flex-1 md:items-center"
        >
          {Object.entries(SECTIONS).map(([href, label]) => (
            <Link
              key={href}
              href={href}
              aria-current={href === current ? "page" : undefined}
              className="rounded-md px-1.5 py-1.5 text-[13px] font-medium text-muted -outline-offset-2! hover:text-ink aria-[current]:bg-wash aria-[current]:text-ink sm:px-2.5"
            >
              {label}
            </Link>
          ))}
        </nav>
        {status && (
          <Link href="/status/" className="mr-1 flex rounded">
            <ModelBadge model={status.model} />
          </Link>
        )}
        <ThemeMenu />
        <IconButton label="Sign out" icon={LogOut} onClick={signOut} />
      </div>
    </header>
  );
}

function ThemeMenu() {
  const { theme, resolvedTheme, setTheme } = useTheme();
  return (
    <Menu trigger={<IconButton label="Theme" icon={resolvedTheme === "dark" ? Moon : Sun} />}>
      {THEMES.map(({ name, label, Icon }) => (
        <MenuItem key={name} onSelect={() => setTheme(name)}>
          <Icon className="text-muted" />
          <span className="flex-1">{label}</span>
          {theme === name && <Check role="img" aria-label="chosen" className="text-accent" />}
        </MenuItem>
      ))}
    </Menu>
  );
}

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

const SECTIONS = { "/": "Datasets", "/experiments/": "Experiments", "/status/": "Status" };
const THEMES = [
  { name: "light", label: "Light", Icon: Sun },
  { name: "dark", label: "Dark", Icon: Moon },
  { name: "system", label: "As the system", Icon: Monitor },
];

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
      <div className="page-width flex h-13 items-center gap-1">
        <Link href="/" className="mr-1 flex shrink-0 items-center gap-2 rounded-md sm:mr-5">
          <Logo className="size-6" />
          <span className="text-[15px] font-semibold tracking-tight max-sm:sr-only">DataMind</span>
        </Link>
        <nav aria-label="Main" className="flex flex-1 sm:gap-1">
          {Object.entries(SECTIONS).map(([href, label]) => (
            <Link
              key={href}
              href={href}
              aria-current={href === current ? "page" : undefined}
              className="rounded-md px-2 py-1.5 text-[13px] font-medium text-muted hover:text-ink aria-[current]:bg-wash aria-[current]:text-ink sm:px-2.5"
            >
              {label}
            </Link>
          ))}
        </nav>
        {status && (
          <Link href="/status/" className="mr-1 flex rounded max-md:hidden">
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

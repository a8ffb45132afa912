import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ComponentProps } from "react";

const LOOKS = {
  primary: "border-transparent bg-solid text-white shadow-xs hover:brightness-90",
  plain: "border-line bg-surface shadow-xs hover:bg-wash",
  quiet: "border-transparent text-muted hover:bg-wash hover:text-ink aria-expanded:bg-wash aria-expanded:text-ink",
  danger: "border-danger/40 bg-danger-tint text-danger hover:border-danger",
};
const SHAPE =
  "inline-flex h-8 shrink-0 items-center justify-center gap-1.5 rounded-md border text-[13px] font-medium whitespace-nowrap transition-colors disabled:pointer-events-none disabled:opacity-50";

interface Look {
  look?: keyof typeof LOOKS;
  icon?: LucideIcon;
}

export const Spinner = ({ className }: { className?: string }) => (
  <LoaderCircle className={clsx("motion-safe:animate-spin", className)} />
);

/** A busy button ignores clicks, but unlike a disabled one it keeps the focus. */
export function Button(props: ComponentProps<"button"> & Look & { busy?: boolean }) {
  const { look = "plain", icon: Icon, busy, className, children, onClick, ...rest } = props;
  return (
    <button
      type="button"
      aria-disabled={busy}
      className={clsx(SHAPE, LOOKS[look], children ? "px-3" : "w-8", className)}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ComponentProps<typeof Button> & { label: string; icon: LucideIcon }) {
  return <Button look="quiet" aria-label={label} title={label} {...rest} />;
}

export function ButtonLink(props: ComponentProps<typeof Link> & Look) {
  const { look = "plain", icon: Icon, className, children, ...rest } = props;
  return (
    <Link className={clsx(SHAPE, LOOKS[look], "px-3", className)} {...rest}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

import clsx from "clsx";
import type { ReactNode } from "react";

/** Wide or long content that the keyboard can scroll too. */
export const Scroller = ({
  label,
  className,
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}) => (
  <div
    role="group"
    aria-label={label}
    tabIndex={0}
    className={clsx("relative overflow-auto -outline-offset-2! has-[>table]:scroll-shadows", className)}
  >
    {children}
  </div>
);

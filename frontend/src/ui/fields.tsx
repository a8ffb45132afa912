import clsx from "clsx";
import { Search } from "lucide-react";
import { Switch as Primitive } from "radix-ui";
import { type ComponentProps, type ReactNode, useId } from "react";

const BOX = "w-full min-w-0 rounded-md border border-edge bg-surface px-2.5 -outline-offset-1! placeholder:text-muted";

export const Input = ({ className, ...rest }: ComponentProps<"input">) => (
  <input className={clsx(BOX, "h-8", className)} {...rest} />
);

export const Select = ({ className, ...rest }: ComponentProps<"select">) => (
  <select className={clsx(BOX, "h-8", className)} {...rest} />
);

export const Lines = ({ className, ...rest }: ComponentProps<"textarea">) => (
  <textarea className={clsx(BOX, "block field-sizing-content min-h-8 resize-none py-[5px]", className)} {...rest} />
);

export function Field(props: { label: string; hint?: string; className?: string; children: ReactNode }) {
  return (
    <label className={clsx("block min-w-0", props.className)}>
      <span className="mb-1 block text-[13px] font-medium">{props.label}</span>
      {props.children}
      {props.hint && <span className="mt-1 block text-xs text-muted">{props.hint}</span>}
    </label>
  );
}

export function SearchField(props: { label: string; search: { text: string; setText: (text: string) => void } }) {
  const { label, search } = props;
  return (
    <div className="relative w-full sm:w-56">
      <Search className="pointer-events-none absolute top-2 left-2.5 text-muted" />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        className="pl-8"
        value={search.text}
        onChange={(event) => search.setText(event.target.value)}
      />
    </div>
  );
}

export function Switch({ children, className, ...rest }: ComponentProps<typeof Primitive.Root>) {
  const id = useId();
  return (
    <div className={clsx("flex items-start gap-2.5", className)}>
      <Primitive.Root
        id={id}
        className="mt-px h-[18px] w-8 shrink-0 rounded-full bg-edge p-0.5 transition-colors disabled:opacity-50 data-[state=checked]:bg-solid"
        {...rest}
      >
        <Primitive.Thumb className="block size-3.5 rounded-full bg-white shadow-xs transition-transform data-[state=checked]:translate-x-3.5" />
      </Primitive.Root>
      <label htmlFor={id} className="min-w-0 cursor-pointer">
        {children}
      </label>
    </div>
  );
}

/** Hands a form's texts to `onSubmit`, by name. Unlike React's own form action, it leaves them in place. */
export function Form(
  props: Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: (text: (name: string) => string) => void },
) {
  return (
    <form
      {...props}
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        props.onSubmit((name) => (form.get(name) as string | null) ?? "");
      }}
    />
  );
}

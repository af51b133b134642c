// Buttons and panels.

import type { ComponentChildren, ComponentProps } from "preact";
import { Icon, type IconName } from "./icons";

export type Children = { children?: ComponentChildren };
type ButtonProps = Omit<ComponentProps<"button">, "class" | "role"> & { look?: string | false; icon?: IconName };

export const classes = (...names: unknown[]) => names.filter(Boolean).join(" ") || undefined;

/** `look` is "primary", "quiet", or any other classes. */
export const Button = ({ look, icon, children, ...rest }: ButtonProps) => (
  <button type="button" class={classes("button", look)} {...rest}>
    {icon && <Icon name={icon} />}
    {children}
  </button>
);

export const IconButton = ({ label, look, ...rest }: ButtonProps & { icon: IconName; label: string }) => (
  <Button look={classes("round", look)} aria-label={label} title={label} {...rest} />
);

export const Panel = ({ title, look, children }: { title: ComponentChildren; look?: string } & Children) => (
  <section class={classes("panel", look)}>
    <h2>{title}</h2>
    {children}
  </section>
);

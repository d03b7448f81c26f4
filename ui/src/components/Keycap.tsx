const IS_MAC = /Mac|iPad/.test(navigator.userAgent);

const SIGNS: Record<string, string> = {
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  Escape: "Esc",
  PageDown: "Page Down",
  PageUp: "Page Up",
  mod: IS_MAC ? "⌘" : "Ctrl ",
  shift: "⇧",
};

/** A key as it is printed on a keyboard. */
export function keyText(key: string) {
  const parts = /^[A-Z]$/.test(key) ? ["shift", key] : key.split(/\+(?=.)/);
  return parts.map((part) => SIGNS[part] ?? (part.length === 1 ? part.toUpperCase() : part)).join("");
}

export function Keycap({ name }: { name: string | null | undefined }) {
  return name ? <kbd>{keyText(name)}</kbd> : <span className="no-key" />;
}

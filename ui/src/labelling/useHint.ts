import { useCallback, useEffect, useState } from "react";

const HINT_MS = 2500;

export function useHint() {
  const [hint, setHint] = useState<{ text: string } | null>(null);
  useEffect(() => {
    if (!hint) return;
    const timer = setTimeout(() => setHint(null), HINT_MS);
    return () => clearTimeout(timer);
  }, [hint]);
  const showHint = useCallback((text: string | null) => setHint(text ? { text } : null), []);
  return [hint?.text, showHint] as const;
}

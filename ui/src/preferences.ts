import { create } from "zustand";
import { persist } from "zustand/middleware";
import { DEFAULT_TRUST } from "./workspace/levels";

export type Theme = "system" | "light" | "dark";

/** Choices that belong to this browser. */
export const usePreferences = create(
  persist(() => ({ theme: "system" as Theme, trust: DEFAULT_TRUST, hideUncertain: false, autoAdvance: true }), {
    name: "gazenote.preferences",
  }),
);

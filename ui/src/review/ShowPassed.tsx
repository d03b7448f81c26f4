import { Button } from "../components/controls";
import { countOf } from "../format";
import type { Handout } from "./handout";

export function ShowPassed<Item>({ handout, count }: { handout: Handout<Item>; count: number }) {
  function restart() {
    handout.clear();
    void handout.refresh();
  }
  return count > 0 && <Button onClick={restart}>Show {countOf(count, "skipped fixation")} again</Button>;
}

import { useQuery } from "@tanstack/react-query";
import { Warnings } from "../../components/Warnings";
import { checksQuery } from "../requests";
import { lookOf } from "./states";

/** Goes beside a change of the fixations or the exclusions, which a check no longer vouches for. */
export function StaleWarning({ projectId }: { projectId: string }) {
  const { data: checks } = useQuery(checksQuery(projectId));
  const check = checks?.find((other) => !other.stale && (other.state === "passed" || lookOf(other)));
  return check && <Warnings texts={[`This can make check ${check.number} of the review stale.`]} />;
}

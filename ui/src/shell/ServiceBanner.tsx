import { useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { useConnection } from "../api/client";
import { ApiError } from "../api/errors";
import { servicesQuery } from "../api/queries";
import type { Service } from "../api/types";

const KEPT = "Your labels are kept in this browser and will be saved when it is back.";

const WITHOUT: Record<Service, string> = {
  database: `The database is not answering. ${KEPT}`,
  nats: "NATS is down: imports, new suggestions and live updates wait for it.",
  worker: "The worker is down: imports and new suggestions wait for it.",
  extractor: "The frame extractor is down: new recordings wait for it.",
  model_server: "The model server is down: new suggestions are unavailable.",
};

function describe(missing: Service[]) {
  if (missing.includes("database")) return WITHOUT.database;
  // The other services report through NATS, so without it nothing is known of them.
  const named: Service[] = missing.includes("nats") ? ["nats"] : missing;
  return `${named.map((service) => WITHOUT[service]).join(" ")} You can go on labelling.`;
}

export function ServiceBanner() {
  const reachable = useConnection((connection) => connection.reachable);
  const { data, failureReason } = useQuery(servicesQuery);
  // Without its database the server cannot check who is asking, so it answers 503 in place of the list.
  const lacksDatabase = failureReason instanceof ApiError && failureReason.status === 503;
  const missing: Service[] = lacksDatabase ? ["database"] : (data?.missing ?? []);
  if (reachable && missing.length === 0) return null;
  return (
    <div className="banner" role="status">
      <TriangleAlert />
      {reachable ? describe(missing) : `The server cannot be reached. ${KEPT}`}
    </div>
  );
}

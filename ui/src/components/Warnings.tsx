import { TriangleAlert } from "lucide-react";

export function Warnings({ texts }: { texts: string[] }) {
  return [...new Set(texts)].map((text) => (
    <p key={text} className="warning">
      <TriangleAlert />
      {text}
    </p>
  ));
}

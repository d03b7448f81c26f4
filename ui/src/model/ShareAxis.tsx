import { formatShare } from "../format";
import { scaleFloor } from "./history";

export const PLOT_LEFT = 38;

export function shareScale(shares: number[], top: number, bottom: number) {
  const floor = scaleFloor(shares);
  return { floor, yOf: (share: number) => bottom - ((bottom - top) * (share - floor)) / (1 - floor) };
}

export function ShareAxis({ scale: { floor, yOf }, right }: { scale: ReturnType<typeof shareScale>; right: number }) {
  return [floor, (floor + 1) / 2, 1].map((share) => (
    <g key={share} transform={`translate(0 ${yOf(share)})`}>
      <line x1={PLOT_LEFT} x2={right} />
      <text x={PLOT_LEFT - 6} y={4} textAnchor="end">
        {formatShare(share)}
      </text>
    </g>
  ));
}

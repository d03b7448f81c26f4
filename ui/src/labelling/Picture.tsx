import { useLayoutEffect, useRef } from "react";

/** Draws in the same frame as the render around it, which an img element does not promise. */
export function Picture({ bitmap, label }: { bitmap: ImageBitmap | undefined; label: string }) {
  const ref = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const canvas = ref.current;
    if (!canvas || !bitmap) return;
    if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
      canvas.width = bitmap.width;
      canvas.height = bitmap.height;
    }
    canvas.getContext("2d", { alpha: false })?.drawImage(bitmap, 0, 0);
  }, [bitmap]);
  return <canvas ref={ref} className="picture" role="img" aria-label={label} aria-busy={!bitmap} />;
}

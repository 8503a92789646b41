import { type PointerEvent, type ReactNode, useState } from "react";

/** The room around a time chart's plot, in pixels. The axes are drawn in it. */
export const INSET = { top: 8, right: 18, bottom: 24, left: 40 };

// A shorter drag than this, in pixels, is a tap.
const LEAST_DRAG = 12;

type Props = { from: number; to: number; onZoom: (range: { from: number; to: number }) => void; children: ReactNode };

/** Dragging sideways over the time chart inside, with a finger or a mouse, picks a part of its range. */
export function Zoomable({ from, to, onZoom, children }: Props) {
  const [drag, setDrag] = useState<{ start: number; end: number; width: number }>();
  const picked = drag && Math.abs(drag.end - drag.start) >= LEAST_DRAG ? drag : undefined;
  const [left, right] = picked ? [Math.min(picked.start, picked.end), Math.max(picked.start, picked.end)] : [0, 0];

  function locate({ currentTarget, clientX }: PointerEvent) {
    const box = currentTarget.getBoundingClientRect();
    const width = box.width - INSET.left - INSET.right;
    return { width, end: Math.min(Math.max(clientX - box.left - INSET.left, 0), width) };
  }

  return (
    <div
      className="relative size-full touch-pan-y touch-pinch-zoom select-none"
      onPointerDown={(event) => {
        const place = locate(event);
        setDrag(event.isPrimary && event.button === 0 ? { ...place, start: place.end } : undefined);
      }}
      onPointerMove={(event) => {
        if (drag) setDrag(event.buttons ? { ...drag, ...locate(event) } : undefined);
        // Not before, or a tap would not reach the chart's tooltip.
        if (picked) event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerUp={() => {
        setDrag(undefined);
        if (!picked) return;
        const timeAt = (x: number) => from + ((to - from) * x) / picked.width;
        onZoom({ from: timeAt(left), to: timeAt(right) });
      }}
      onPointerCancel={() => setDrag(undefined)}
    >
      {children}
      {picked && (
        <div
          className="pointer-events-none absolute border-x border-brand bg-brand/15"
          style={{ top: INSET.top, bottom: INSET.bottom, left: INSET.left + left, width: right - left }}
        />
      )}
    </div>
  );
}

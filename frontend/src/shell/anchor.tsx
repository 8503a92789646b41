import { usePathname, useSearchParams } from "next/navigation";
import { useEffect } from "react";

/** Goes to the part that the URL's fragment names. The browser cannot, as a page is empty until its data has come. */
export function GoToAnchor() {
  const [path, query] = [usePathname(), useSearchParams()];
  useEffect(() => {
    const id = location.hash.slice(1);
    if (!id) return;
    const observer = new MutationObserver(go);
    const giveUp = () => observer.disconnect();
    function go() {
      const part = document.getElementById(id);
      if (!part || document.querySelector("[aria-busy=true]")) return;
      giveUp();
      if (part instanceof HTMLDetailsElement) part.open = true;
      part.scrollIntoView();
      part.querySelector<HTMLElement>(":scope > summary")?.focus({ preventScroll: true });
    }
    observer.observe(document.body, { childList: true, subtree: true, attributeFilter: ["aria-busy"] });
    // Someone who has begun to move about must not be pulled away.
    window.addEventListener("pointerdown", giveUp);
    go();
    return () => {
      giveUp();
      window.removeEventListener("pointerdown", giveUp);
    };
  }, [path, query]);
  return null;
}

import { h } from "preact";
import { Landing } from "../../src/shell/landing";
import { showPage } from "../../src/shell/page";
export function showLanding(title, motto, ...children) {
  const ref = (box) => {
    if (!box) return;
    box.replaceChildren(...children.flat(9).filter(Boolean));
    if (location.pathname.includes("/c/")) box.querySelector("input")?.focus();
  };
  showPage(h(Landing, { title, motto }, h("div", { key: {}, ref, style: { display: "contents" } })));
}

// The replay's controls.

import { button, h } from "../kit/dom.js";
import { iconButton } from "../kit/icons.js";
import { t } from "../kit/language.js";
import { morph } from "../kit/morph.js";
import { pause, play, replay, seek, stopReplay } from "../model/replay.js";

export function timeline() {
  const slider = h("input", { type: "range", "aria-label": t("Moment de la partie", "Moment of play") });
  slider.oninput = () => (pause(), seek(slider.valueAsNumber));
  const [head, toggle] = [h("div.scene"), h("span")];
  const node = h(
    "section.timeline",
    { hidden: true, "aria-label": t("Relecture", "Replay") },
    head,
    h("div.row", {}, toggle, slider),
  );

  function draw() {
    const { span, position, playing } = replay;
    node.hidden = !span;
    if (!span) return;
    Object.assign(slider, { min: span.first, max: span.last, value: position });
    const title = h(
      "p",
      {},
      h("b", {}, span.title),
      " ",
      h("small", {}, `${position - span.first + 1}\u00a0/\u00a0${span.last - span.first + 1}`),
    );
    morph(head, title, button(t("Revenir au direct", "Back to live"), stopReplay));
    morph(toggle, playing ? iconButton("pause", "Pause", pause) : iconButton("play", t("Lecture", "Play"), play));
  }

  return { node, draw };
}

// The replay's controls.

import { button, h } from "../kit/dom.js";
import { icon, iconButton } from "../kit/icons.js";
import { dayOf, t, timeOf } from "../../src/kit/language";
import { morph } from "../kit/morph.js";
import { journal } from "../model/journal.js";
import { goTo, pause, play, replay, seek, stopReplay } from "../model/replay.js";

export function timeline() {
  const slider = h("input", { type: "range", "aria-label": t("Moment de la partie", "Moment of play") });
  slider.oninput = () => (pause(), seek(slider.valueAsNumber));
  const label = t("Aller à l’entrée n°", "Go to entry");
  const number = h("input.seq", { inputmode: "numeric", "aria-label": label, title: label });
  number.onchange = () => goTo(Number(number.value.replace(/\D/g, "")) || replay.position);
  const [head, toggle] = [h("div.scene"), h("span.inline")];
  const node = h(
    "section.timeline",
    { hidden: true, "aria-label": t("Relecture", "Replay") },
    head,
    h("div.row", {}, toggle, slider, number),
  );

  function draw() {
    const { span, position, playing } = replay;
    node.hidden = !span;
    if (!span) return;
    Object.assign(slider, { min: span.first, max: span.last, value: position });
    if (document.activeElement !== number) number.value = String(position);
    const { at } = journal.entries.find(({ seq }) => seq === position) ?? {};
    const title = h(
      "p",
      {},
      h("b", {}, span.title),
      " ",
      h(
        "small",
        {},
        `${position - span.first + 1}\u00a0/\u00a0${span.last - span.first + 1}`,
        at && ` · ${dayOf(at)}, ${timeOf(at)}`,
      ),
    );
    /** @param {"back" | "forth"} name @param {string} label @param {number} by */
    const step = (name, label, by) =>
      button(icon(name), () => goTo(replay.position + by), "round.step", { "aria-label": label, title: label });
    morph(head, title, button(t("Revenir au direct", "Back to live"), stopReplay));
    morph(
      toggle,
      step("back", t("Entrée précédente", "Previous entry"), -1),
      playing ? iconButton("pause", "Pause", pause) : iconButton("play", t("Lecture", "Play"), play),
      step("forth", t("Entrée suivante", "Next entry"), 1),
    );
  }

  return { node, draw };
}

// Dice, drawn as the solids that they are.

import { classes } from "./controls";
import { t } from "./language";

export type Marks = { marks?: string[]; counts_as?: number };

export type Judged = Marks & { verdict?: string; label?: string; against?: number };

const KITE = {
  body: "M24 2L46 21v8L24 46 2 29v-8z",
  edges: "M24 2l14 28-14 8-14-8zM38 30l8-1M10 30l-8-1M24 38v8",
  y: 26,
};
const BALL = { body: "M24 2a22 22 0 1 0 0 44 22 22 0 0 0 0-44z", edges: "M24 6.5a17.5 17.5 0 1 0 .01 0", y: 24.5 };

const SOLIDS: Record<number, typeof KITE> = {
  4: { body: "M24 3l22 40H2z", edges: "", y: 31 },
  6: { body: "M12 4h24q8 0 8 8v24q0 8-8 8H12q-8 0-8-8V12q0-8 8-8z", edges: "", y: 24.5 },
  8: { body: "M24 2l20 11v22L24 46 4 35V13z", edges: "M24 2l20 33H4z", y: 25 },
  10: KITE,
  12: {
    body: "M24 2l13 4.2 8 11v13.6l-8 11L24 46l-13-4.2-8-11V17.2l8-11z",
    edges: "M24 8l15.2 11-5.8 18H14.6L8.8 19zM24 8V2M39.2 19l5.8-1.8M33.4 37l3.6 4.8M14.6 37L11 41.8M8.8 19L3 17.2",
    y: 24.5,
  },
  20: {
    body: "M24 2l20 11v22L24 46 4 35V13z",
    edges: "M24 8l15 26H9zM24 2v6L4 13l5 21 15 12 15-12 5-21-20-5M4 35l5-1M44 35l-5-1",
    y: 26,
  },
  100: KITE,
};

/** The cells of a three by three grid that each face of a d6 fills. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

const VERDICTS: Record<string, string> = {
  hit: t("réussi", "hit"),
  missed: t("manqué", "missed"),
  spare: t("réussi mais non retenu", "hit but not kept"),
  dropped: t("écarté", "dropped"),
  rerolled: t("relancé", "rerolled"),
};
const BADGES: Record<string, string> = { rerolled: "↻", exploded: "!" };

/** In a seal at its foot, so that a verdict does not rest on colour alone. */
const TICK = "M36.5 41.5l3 3 5-6.5";
const SIGNS: Record<string, string> = { hit: TICK, spare: TICK, missed: "M37.5 38l6 6M43.5 38l-6 6" };

export function DieFigure(die: { sides: number; face: number } & Judged) {
  const { sides, face, marks = [], counts_as, verdict = "", against } = die;
  const isFate = marks.includes("fate");
  const { body, edges, y } = SOLIDS[isFate ? 6 : sides] ?? BALL;
  const bound = counts_as === (isFate ? face - 2 : face) ? undefined : counts_as;
  const badge = [bound === undefined ? "" : `→${bound}`, ...marks.map((mark) => BADGES[mark])].join("");
  const words = [
    die.label,
    isFate ? `${face - 2} (dF)` : `${face} (d${sides})`,
    against !== undefined && t(`contre ${against}`, `against ${against}`),
    bound !== undefined && t(`vaut ${bound}`, `counts as ${bound}`),
    marks.includes("exploded") && t("explosé", "exploded"),
    VERDICTS[verdict],
  ];
  const label = words.filter(Boolean).join(", ");
  return (
    <svg class={classes("die", verdict)} viewBox="0 0 48 48" role="img" aria-label={label}>
      {marks.length > 0 && <title>{label}</title>}
      <path class="body" d={body} />
      {edges && <path class="edges" d={edges} />}
      {sides === 6 ? (
        PIPS[face].map((cell) => <circle cx={14 + 10 * (cell % 3)} cy={14 + 10 * Math.floor(cell / 3)} r={3.6} />)
      ) : (
        <text x={24} y={y} font-size={isFate ? 30 : face < 100 ? 18 : 14}>
          {isFate ? "− +"[face - 1] : face}
        </text>
      )}
      {verdict === "dropped" && <path class="struck" d="M3 45L45 3" />}
      {SIGNS[verdict] && (
        <g class="seal">
          <circle cx={40.5} cy={41} r={8} />
          <path d={SIGNS[verdict]} />
        </g>
      )}
      {badge && (
        <text class="badge" x={42} y={6} font-size={19}>
          {badge}
        </text>
      )}
    </svg>
  );
}

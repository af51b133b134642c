// Characters from a spreadsheet or another tool: choose a file, look at what it holds, then import it.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { FormDialog } from "../forms/form";
import { FlagField, Labelled, signalInput } from "../forms/inputs";
import { SelectField } from "../forms/pickers";
import { type Answer, Questions } from "../forms/questions";
import { Button } from "../kit/controls";
import { openDialog } from "../kit/dialog";
import type { Json } from "../kit/json";
import { t, typeset } from "../kit/language";
import { Problem, randomId } from "../link/http";
import { labelOf } from "../model/catalogue";
import { ask, isStaff } from "../model/table";
import type { Game } from "../protocol/games";
import { saveTemplate } from "./export";
import { RosterPreview } from "./roster-preview";
import "./import.css";

const ENCODINGS = [
  { value: "", label: t("Automatique", "Automatic") },
  { value: "windows-1252", label: "Windows" },
  { value: "mac-roman", label: "Mac" },
  { value: "cp850", label: "DOS" },
];

type Chosen = Answer & { question: string };
type Flags = Record<"update" | "unowned" | "hidden" | "offstage", boolean>;

/** A file, and how to read it. `key` is that of the import that it would make. */
type Reading = Flags & { file?: Blob; encoding: string; chosen: Chosen[]; key: string };

/** What to do once the preview has come: on a phone, the names and the questions would be below the fold. */
type Sequel = "stay" | "scroll" | "focus";

const FIRST: Reading = {
  update: false,
  unowned: false,
  hidden: false,
  offstage: false,
  encoding: "",
  chosen: [],
  key: "",
};

export const openImport = (game: Game) => void openDialog(<Import game={game} />);

async function upload(game: Game, { file, key, unowned, chosen, ...options }: Reading, more: Json) {
  if (!file) throw new Problem({ detail: t("Choisissez d’abord un fichier.", "Choose a file first.") });
  const query = { system: game.key, ...options, owners: !unowned, choose: chosen.map(({ value }) => value), ...more };
  return ask("characters/import", { body: file, key, query });
}

function Import({ game }: { game: Game }) {
  const [reading, setReading] = useState(FIRST);
  const [shown, setShown] = useState<{ reply?: Json; problem?: Problem; sequel?: Sequel }>({});
  /** The latest preview, which is all that an import may store. */
  const latest = useRef<Promise<Json | undefined> | undefined>(undefined);
  const found = useRef<HTMLDivElement>(null);

  async function read(changes: Partial<Reading>, sequel: Sequel = "stay") {
    const fresh = { ...reading, ...changes, key: randomId() };
    setReading(fresh);
    setShown({});
    // Whatever was refused was refused of another reading.
    signalInput(found.current!);
    if (!fresh.file) return;
    const coming = upload(game, fresh, { preview: true });
    const own = (latest.current = coming.catch(() => undefined));
    const answer = await coming.then(
      (reply) => ({ reply }),
      (problem) => ({ problem }),
    );
    if (latest.current === own) setShown({ ...answer, sequel });
  }

  useLayoutEffect(() => {
    if (!shown.sequel || shown.sequel === "stay") return;
    const box = found.current!;
    box.querySelector("h3, .error")?.scrollIntoView();
    const next =
      box.querySelector<HTMLElement>(".question button") ??
      box.closest("form")!.querySelector<HTMLElement>("[type=submit]");
    if (shown.sequel === "focus") next?.focus({ preventScroll: true });
  }, [shown]);

  // A browser cannot read a chosen file that has been saved since, and would not notice it being chosen again.
  async function choose(input: HTMLInputElement) {
    const picked = input.files?.[0];
    if (!picked) return;
    const file = await picked.arrayBuffer().then(
      (bytes) => new Blob([bytes]),
      () => undefined,
    );
    // The answers were about another file, or about this one before it was saved again.
    read({ file, chosen: [], encoding: "" }, "scroll");
  }

  const answer = (given: Answer, question: string) =>
    read(
      given.param === "encoding" ? { encoding: given.value } : { chosen: [...reading.chosen, { ...given, question }] },
      "focus",
    );

  async function store() {
    const reply = await latest.current;
    if (reply?.questions)
      throw new Problem({ detail: t("Faites d’abord les choix ci-dessus.", "Make the choices above first.") });
    await upload(game, reading, { seen: reply?.seen }).catch(async (problem: Problem) => {
      // The preview tells the same already.
      if (problem.message === shown.problem?.message) setShown({ sequel: "stay" });
      if (problem.code !== "edited_since" && problem.code !== "choice_needed") throw problem;
      await read({});
      const detail = t(
        "Une fiche a changé entre-temps, et rien n’a été importé. Relisez l’aperçu, qui est à jour.",
        "A sheet has changed in the meantime, and nothing was imported. Read the preview again: it is up to date.",
      );
      throw new Problem({ detail });
    });
  }

  const flag = (name: keyof Flags, label: string) => (
    <FlagField label={label} value={reading[name]} onChange={(value) => read({ [name]: value })} />
  );
  const { reply, problem } = shown;

  return (
    <FormDialog
      title={t("Importer des personnages", "Import characters")}
      buttons={[{ label: t("Importer", "Import"), run: store }]}
    >
      <p>
        {t(
          "Un tableau CSV ou xlsx, un personnage par ligne ou par colonne, ou une fiche en JSON. Une colonne « Joueur » dit qui joue chacun.",
          "A CSV or xlsx table with one character per row or per column, or a sheet as JSON. A “Player” column says who plays each.",
        )}
      </p>
      <div class="inline">
        {["xlsx", "csv"].map((format) => (
          <Button onClick={() => saveTemplate(game, format)}>{t(`Modèle ${format}`, `Template, ${format}`)}</Button>
        ))}
      </div>
      <Labelled
        label={t("Fichier", "File")}
        control={(attributes) => (
          <input
            {...attributes}
            type="file"
            accept=".csv,.tsv,.txt,.xlsx,.json"
            onClick={(event) => (event.currentTarget.value = "")}
            onChange={(event) => choose(event.currentTarget)}
          />
        )}
      />
      <div class="fields">
        {flag("update", t("Mettre à jour les personnages de même nom", "Update characters of the same name"))}
        {flag("unowned", t("Importer sans les joueurs", "Import without the players"))}
        {isStaff() && flag("hidden", labelOf("hidden"))}
        {isStaff() && flag("offstage", labelOf("offstage"))}
        <SelectField
          label={t("Encodage, si les accents sont faux", "Encoding, if the accents are wrong")}
          look="wide"
          options={ENCODINGS}
          value={reading.encoding}
          onChange={(encoding) => read({ encoding })}
        />
      </div>
      <div class="rows" aria-live="polite" ref={found}>
        {reading.chosen.map((made) => (
          <div class="chosen" key={made.value}>
            <span>
              {typeset(made.question)} <b>{typeset(made.label)}</b>
            </span>
            <Button onClick={() => read({ chosen: reading.chosen.filter((each) => each !== made) }, "focus")}>
              {t("Changer", "Change")}
            </Button>
          </div>
        ))}
        {reading.file && !shown.sequel && <p>{t("Lecture du fichier…", "Reading the file…")}</p>}
        {problem && (
          <p class="error" role="alert">
            {typeset(problem.message)}
          </p>
        )}
        {reply?.questions && <h3>{t("À choisir", "To choose")}</h3>}
        {reply?.questions && <Questions questions={reply.questions} onAnswer={answer} />}
        {reply && !reply.questions && (
          <RosterPreview game={game} reply={reply} onUpdate={() => read({ update: true }, "focus")} />
        )}
      </div>
    </FormDialog>
  );
}

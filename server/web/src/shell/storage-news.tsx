// An organiser seldom goes by their own page, so a table in their browser warns them when their storage runs low.

import { useEffect, useState } from "preact/hooks";
import { Button } from "../kit/controls";
import { t } from "../kit/language";
import { device } from "../kit/storage";
import { api, root } from "../link/http";
import type { Organiser } from "../link/organiser";

const ASKED_EVERY_MS = 15 * 60_000;

export function StorageNews() {
  const token: string | undefined = device.get("organiser");
  const [storage, setStorage] = useState("ok");
  const [told, setTold] = useState("ok");

  useEffect(() => {
    if (!token) return;
    const ask = () =>
      api("organiser", { token }).then(
        (organiser: Organiser) => setStorage(organiser.storage),
        ({ status }) => status === 401 && (clearInterval(timer), setStorage("ok")),
      );
    const timer = setInterval(ask, ASKED_EVERY_MS);
    ask();
    return () => clearInterval(timer);
  }, [token]);

  if (!token || storage === "ok" || storage === told) return null;
  return (
    <div class="notice device-news">
      <p>
        {storage === "full"
          ? t("Votre espace d’organisateur est plein.", "Your storage as an organiser is full.")
          : t("Votre espace d’organisateur est presque plein.", "Your storage as an organiser is nearly full.")}
      </p>
      <a class="button" href={root.href}>
        {t("Voir", "See")}
      </a>
      <Button onClick={() => setTold(storage)}>{t("Compris", "Got it")}</Button>
    </div>
  );
}

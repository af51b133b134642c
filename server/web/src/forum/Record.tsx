// A fighter's record: their rank, their score and their duels.

import { Dialog, openDialog } from "../kit/dialog";
import { t } from "../kit/language";
import { useFollowing } from "../model/following";
import { table } from "../model/table";
import { DuelList, readStandings, scoreOf, Sharing } from "./lists";

export const openRecord = (character: string, name: string) => openDialog(<Record character={character} name={name} />);

function Record({ character, name }: { character: string; name: string }) {
  const standing = useFollowing(readStandings, { character }, table.seq.value)?.standings[0];
  return (
    <Dialog title={t(`Palmarès : ${name}`, `Record: ${name}`)}>
      <DuelList filters={{ character }} ifEmpty={t("Aucun duel pour l’instant.", "No duel yet.")}>
        {(before) =>
          standing && (
            <>
              <p>
                <b>{t(`Rang ${standing.rank} : `, `Rank ${standing.rank}: `)}</b>
                {scoreOf(standing)}
              </p>
              <Sharing query={{ character, before }} path={`f/${character}`} />
            </>
          )
        }
      </DuelList>
    </Dialog>
  );
}

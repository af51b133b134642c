"""How stored entries were decided under earlier versions of the core. No new command comes here."""

from greffier_games.aventures.defence import Answering, Attacks


class UnseenAttackCouldComeFirst(Answering):
    before_core = 4

    def seen_first(self, attacks: Attacks, unseen: Attacks) -> Attacks:
        return attacks

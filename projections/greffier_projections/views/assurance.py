"""How far a roll can be trusted, in one word and in a sentence. Both start from the entry as its reader sees it."""

from collections.abc import Iterator

from greffier_domain.journal.signatures import Assurance
from greffier_domain.support.merge import Json
from greffier_domain.text import Language, Text

WORDS: dict[Assurance, Text] = {
    "witnessed": Text("contresigné", "witnessed"),
    "signed": Text("signé", "signed"),
    "server": Text("parole du serveur", "server’s word"),
    "entered": Text("dés saisis à la main", "dice entered by hand"),
}
_SENTENCES: dict[Assurance, Text] = {
    "witnessed": Text(
        "{author} et {witness} ont signé ce jet, chacun depuis son appareil : même l’hébergeur ne pouvait pas "
        "prévoir les dés sans que {witness} l’y aide.",
        "{author} and {witness} each signed this roll from their device, so not even the host could foresee the dice "
        "without {witness}’s help.",
    ),
    "signed": Text(
        "{author} a signé ce jet depuis son appareil : personne ne pouvait choisir les dés, sauf si {author} a aussi "
        "accès au serveur.",
        "{author} signed this roll from their device, so nobody could choose the dice, unless {author} also has access "
        "to the server.",
    ),
    "server": Text(
        "Aucun appareil n’a signé ce jet : il faut croire le serveur sur parole, car il aurait pu choisir les dés.",
        "No device signed this roll, so it rests on the word of the server, which could have chosen the dice.",
    ),
    "entered": Text(
        "Des dés ont été saisis à la main : Greffier les a notés, mais ne peut pas s’en porter garant.",
        "Dice were entered by hand: Greffier wrote them down, but cannot vouch for them.",
    ),
}
_KEPT = Text(
    "Cette correction reprend des dés d’une entrée précédente, et ne vaut pas plus qu’elle.",
    "This correction keeps dice from an earlier entry, and is no surer than that one.",
)
_DEVICE = Text("appareil n° {rank}[{relinked:?}, nouveau lien]", "device {rank}[{relinked:?}, new link]")
_OTHER_DEVICE = Text(
    "{name} a signé depuis son appareil n° {rank} ({fingerprint})[{relinked:?}, entré par un lien qu’un MJ ou "
    "l’hébergeur a créé : demandez-lui si c’est bien le sien].",
    "{name} signed from their device {rank} ({fingerprint})[{relinked:?}, which came through a link that a GM or the "
    "host issued: ask them whether it is theirs].",
)
_RESENT = Text(
    "Le jet a dû être envoyé de nouveau, car la graine venait de changer. Si rien ne le justifie dans le journal, le "
    "serveur a pu écarter un premier résultat.",
    "The roll had to be sent anew, since its seed had just changed. If the log shows no reason for that, the server "
    "may have turned down a first result.",
)


def labels(view: Json, language: Language) -> Iterator[str]:
    """Its word, and its device if that is not the one with which its author joined."""
    if assurance := view.get("assurance"):
        yield WORDS[assurance][language]
        if _is_another(signature := view.get("signature", {})):
            yield _DEVICE.fill(language, {"rank": 1, **signature})


def explanation(view: Json, language: Language) -> str:
    """For an entry with dice."""
    signature, witness = view.get("signature", {}), view.get("witness", {})
    if view["assurance"] != "entered" and any("from_seq" in die for die in view["dice"]):
        return _KEPT[language]
    names = {"author": view["author_name"], "witness": witness.get("name")}
    said = [_SENTENCES[view["assurance"]].fill(language, names)]
    for name, signed in zip(names.values(), (signature, witness), strict=True):
        if _is_another(signed):
            said.append(_OTHER_DEVICE.fill(language, {"rank": 1, **signed, "name": name}))
    return " ".join([*said, *([_RESENT[language]] if signature.get("resent") and "proof" in view else [])])


def _is_another(signed: Json) -> bool:
    return "rank" in signed or "relinked" in signed

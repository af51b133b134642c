"""Following the signatures along a file: each matches its command, and the past that its device had seen."""

from greffier_domain.commands.free_text import texts_in
from greffier_domain.commands.namesakes import is_sent_again
from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.signatures import PINNED_DIGITS, Signature, Subject, Witness, command_digest, seq_in
from greffier_projections.views.erased import SIGN

_HASH_BYTES = 32
_ROW_BYTES = _HASH_BYTES + PINNED_DIGITS // 2
_UNSIGNED, _UNSEEN = "0" * PINNED_DIGITS, "f" * PINNED_DIGITS


class Signatures:
    def __init__(self) -> None:
        self._rows = bytearray()
        """For each entry so far: its hash, and the start of its signature."""

    def note(self, hash: str, signature: Signature | None, *, is_hidden: bool = False) -> None:
        """The next entry. Whether a hidden one is signed cannot be told."""
        start = signature.value[:PINNED_DIGITS] if signature else _UNSEEN if is_hidden else _UNSIGNED
        self._rows += bytes.fromhex(hash + start)

    def fault(self, subject: Subject, signature: Signature | None, witness: Witness | None) -> str | None:
        """In those of the next entry."""
        if signature is None:
            return "it has a witness, but no signature" if witness else None
        if not signature.is_valid(subject):
            return "its signature does not match, so it was changed after it was signed"
        if witness and not witness.is_valid(subject.campaign, signature.request(subject)):
            return "its witness’s signature does not match, so it was changed after it was witnessed"
        for whose, signed in (("its author’s", signature), ("its witness’s", witness)):
            if signed and self._row(signed.head)[:_HASH_BYTES].hex() != signed.head.partition(":")[2]:
                seq = seq_in(signed.head)
                return f"{whose} device signed another entry {seq}, so that entry or an earlier one was rewritten"
        follows = signature.follows
        if follows and self._row(follows)[_HASH_BYTES:].hex() not in (follows.partition(":")[2], _UNSEEN):
            return f"its author’s device had also signed entry {seq_in(follows)}, which has been replaced"
        return None

    def _row(self, pin: str) -> bytearray:
        """Empty for an entry that is still to come."""
        start = (seq_in(pin) - 1) * _ROW_BYTES
        return self._rows[start : start + _ROW_BYTES]


def command_fault(command: SentCommand, signature: Signature, *, is_erased: bool) -> str | None:
    """Whether a stored command is the one that was signed. That cannot be told once it has lost words."""
    if signature.salt is None:
        has_lost_words = is_erased and any(SIGN in text for text in texts_in(command.args))
        return None if has_lost_words else "its signature has no salt, although its command has lost no words"
    asked = command if signature.asked is None else command.but(args=signature.asked)
    if command_digest(signature.salt, asked.dump()) == signature.digest and (
        asked is command or is_sent_again(command, asked)
    ):
        return None
    return "its command is not the one that was signed"

"""The bot checks what the server answers, as any client does."""

from tests.lying import LIES, Host


async def test_the_user_is_told_when_the_server_plays_another_command(club):
    real = club.server
    with Host(real) as host:
        await club.stop()
        club.server = host
        await club.start()
        club.server = real
        await club.tie("aube")
        assert (await club.gm.slash("roll", dice="1d100")).text == ""
        _, host.answer = LIES["another id"]
        told = (await club.gm.slash("roll", dice="1d100")).text
        await club.stop()
    assert told == (
        "**Alarm.** The Greffier server’s answer does not match what I sent, or the dice that it had to draw. "
        "Whoever hosts it may be choosing the results. Tell the table, and look at `/log`."
    )

"""The commands that every campaign has, and what answers each button and form."""

from greffier_discord.bot.commands import campaign, characters, dice, disputes, giving, membership, moves

COMMANDS = [
    *campaign.COMMANDS,
    *membership.COMMANDS,
    *characters.COMMANDS,
    *dice.COMMANDS,
    *giving.COMMANDS,
    *moves.COMMANDS,
    *disputes.COMMANDS,
]
ORDERS = campaign.ORDERS | membership.ORDERS | moves.ORDERS | disputes.ORDERS

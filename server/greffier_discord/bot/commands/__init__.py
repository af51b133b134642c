"""The commands that every campaign has, and what answers each button and form."""

from greffier_discord.bot.commands import campaign, characters, dice, disputes, moves
from greffier_discord.bot.commands import membership as seating

COMMANDS = [
    *campaign.COMMANDS,
    *seating.COMMANDS,
    *characters.COMMANDS,
    *dice.COMMANDS,
    *moves.COMMANDS,
    *disputes.COMMANDS,
]
ORDERS = campaign.ORDERS | seating.ORDERS | moves.ORDERS | disputes.ORDERS

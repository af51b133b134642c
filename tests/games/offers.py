"""A member's moves as they read them, and playing one as a tap does."""


def offers(table, by):
    return [(move["prompt"], [choice["label"] for choice in move["choices"]]) for move in table.moves(by)]


def choice(table, by, label, rank=0):
    """`rank` tells apart the moves that have a choice with this label."""
    return [each for move in table.moves(by) for each in move["choices"] if each["label"] == label][rank]


def options(table, by, label):
    return {name: [each["label"] for each in values] for name, values in choice(table, by, label)["options"].items()}


def tap(table, by, label, *dice, rank=0, **needed):
    command = choice(table, by, label, rank)["command"]
    return table.play(command["type"], command["args"] | needed, by=by, dice=list(dice) or None)

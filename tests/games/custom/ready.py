"""A table that plays one of the whole games by tapping: it sends only what a layout or a move offers."""

from greffier_games.custom.ready.whole import written
from greffier_projections.layouts.pieces import layouts
from greffier_projections.layouts.seen import Seen
from tests.tabletop import GM, Tabletop


def buttons_in(parts, subject=None):
    """Each with the value that it is for, if it has one."""
    for part in parts:
        if part["kind"] == "action":
            yield (subject, part["label"]), part
        label = part.get("label") if part["kind"] != "action" else None
        yield from buttons_in([*filter(None, [part.get("action")]), *part.get("beside", ())], label)
        yield from buttons_in(part.get("parts", ()))


class Ready(Tabletop):
    """Its first three ready characters are played by ana, bob and cy."""

    def __init__(self, key):
        super().__init__("custom", options={"entered_dice": True})
        self.data, self.owners = written(key, "en"), {}
        self.play("custom.define", {"game": self.data["game"]})
        self.heroes = [
            self.add(each["name"], self.join(by))
            for each, by in zip(self.data["pregens"], ("ana", "bob", "cy"), strict=False)
        ]

    def add(self, name, by=GM, **more):
        sheet = next(each["sheet"] for each in self.data["pregens"] if each["name"] == name)
        self.owners[character := self.create(name, sheet, by=by, **more)] = by
        return character

    def layout(self, key, by=GM):
        return layouts([key], Seen(self.world, self.viewer(by)), "en")[key]

    def order(self, character, label, on=None, by=None, **added):
        """What a tap on that button of the sheet sends, once its form has been given more."""
        buttons = dict(buttons_in(self.layout(f"sheet:{character}", by or self.owners[character])["parts"]))
        return _with(buttons[on, label]["command"], added)

    def tap(self, character, label, *dice, on=None, by=None, **added):
        order = self.order(character, label, on, by, **added)
        return self.play(order["type"], order["args"], by=by or self.owners[character], dice=list(dice))

    def choices(self, by):
        return [choice["label"] for move in self.moves(by) for choice in move["choices"]]

    def choose(self, by, label, *dice, **added):
        choice = next(choice for move in self.moves(by) for choice in move["choices"] if choice["label"] == label)
        assert set(choice.get("needs", ())) <= set(added) <= {*choice.get("needs", ()), *choice.get("may_add", ())}
        order = _with(choice["command"], added)
        return self.play(order["type"], order["args"], by=by, dice=list(dice))

    def move(self, character, gauge, change, *dice):
        return self.play("custom.gauge", {"character": character, "gauge": gauge, "change": change}, dice=list(dice))

    def gauge(self, character, name):
        return self.sheet(character)["gauges"][name]

    def item(self, character, listing, name):
        return self.sheet(character)["lists"][listing].get(name)

    def conditions(self, character):
        return {
            each["name"]: each.get("rounds") for each in self.state()["characters"][character].get("conditions", ())
        }

    def fight(self, *characters):
        """In that order."""
        self.play(
            "turns.roll",
            {"characters": list(characters), "notation": "1d20"},
            dice=list(range(20, 20 - len(characters), -1)),
        )
        self.play("turns.next")


def _with(order, added):
    inputs = order["args"].get("inputs", {}) | added.get("inputs", {})
    return order | {"args": order["args"] | added | ({"inputs": inputs} if inputs else {})}


def outcome(entry):
    return entry["result"]["outcome"]

from greffier_server.api.reports import Statistics


def counts(member, **params):
    reply = member.get("statistics", **params)
    assert Statistics.model_validate(reply).model_dump(exclude_none=True) == reply
    return [(each["name"], die["sides"], die["count"]) for each in reply["members"] for die in each["dice"]]


def test_statistics_cover_the_campaign_or_one_session_as_the_caller_sees_it(server):
    gm = server.campaign("aube")
    ana = gm.invite("Ana")
    ana.play("roll", {"notation": "40d6"})
    session = gm.play("session.start", {"title": "Veillée"})["result"]["session"]
    ana.play("roll", {"notation": "2d6"})
    blind = ana.play("roll", {"notation": "d20"}, visibility="blind")
    assert counts(ana) == [("Ana", 6, 42)]
    assert counts(gm, session=session) == [("Ana", 6, 2), ("Ana", 20, 1)]
    gm.play("reveal", {"entry": blind["seq"]})
    assert counts(ana) == [("Ana", 6, 42), ("Ana", 20, 1)]


def test_statistics_of_an_unknown_session_are_refused(sqlite_server):
    reply = sqlite_server.campaign("aube").request("GET", "statistics", params={"session": "none"})
    assert (reply.status_code, reply.json()["detail"]) == (404, "Not found: session none.")

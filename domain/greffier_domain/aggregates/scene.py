"""The Scene aggregate."""

from greffier_domain.aggregates.stream import Part


class Scene(Part):
    """A stretch of the story, with whatever each game stages in it: trials, oppositions, a combat."""

    TOPIC_NAME = "Scene"

"""Indexes and counts that are computed from a journal, and the queries on them. None of them knows a database."""

from greffier_projections.read_models.dice import DICE
from greffier_projections.read_models.duels import DUELS
from greffier_projections.read_models.subjects import SUBJECTS
from greffier_projections.read_models.words import WORDS

READ_MODELS = (DICE, DUELS, SUBJECTS, WORDS)

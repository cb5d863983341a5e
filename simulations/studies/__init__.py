"""Both papers' user studies: designs, assignment, each participant's progress, and the analysis."""

from simulations.studies.participant import Participant
from simulations.studies.results import Results
from simulations.studies.study import Study

__all__ = ["Participant", "Results", "Study"]

"""Machine-learned facets that people can scrutinize and correct, after Qu, Arguello and Wang (CIKM 2021)."""

from limeade_core.facets.catalogue import Facets
from limeade_core.facets.facet import Facet
from limeade_core.facets.labels import FacetSettings

__all__ = ["Facet", "FacetSettings", "Facets"]

"""The penalties, one record a file. Nothing here loads an engine, since `--help` reads it."""

from growthcheck.srm.penalties import covering, deviation, finite, rademacher, vc

FINITE = finite.PENALTY
REPLACEMENTS = (vc.PENALTY, rademacher.PENALTY, covering.PENALTY, deviation.PENALTY)
PENALTIES = {penalty.keyword: penalty for penalty in (FINITE, *REPLACEMENTS)}

"""The letters that formulas are both read and written in."""

_LOWER = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega"
)
_UPPER = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"

GREEK = dict(zip(f"{_LOWER} {_UPPER}".split(), "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", strict=True))
SUBSCRIPTS = dict(zip("0123456789nmijk", "₀₁₂₃₄₅₆₇₈₉ₙₘᵢⱼₖ", strict=True))
SUPERSCRIPTS = dict(zip("0123456789+-()/nmabcdkp", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᐟⁿᵐᵃᵇᶜᵈᵏᵖ", strict=True))

"""A sum against other ways to write it. Every summand here has a value at each index of its range."""

from tests.properties.agreement import agree, inherits, order, with_values
from tests.properties.generator import fill, put
from tests.properties.survey import outcome, survey

LEAVES = {
    "whole": ["2", "3", "4"],
    "of_k": [
        "factorial(k + 1)",
        "k**k",
        "log(k + 1)**<whole>",
        "sqrt(k)*log(k + 1)",
        "exp(sqrt(k))",
        "2**k/k",
        "1/log(k + 1)",
        "k**<whole>",
        "1/k",
        "1/(k**2 + <whole>)",
        "(-1)**k/k",
    ],
    "of_both": ["<of_k>", "binomial(2*n, k)", "n**k/k", "k*n**k", "1/(k + n)", "k**n", "(1 + 1/n)**k"],
    "of_any_sign": ["abs(k)", "sqrt(k**2)", "sqrt((k + <whole>)**2)", "(k**2)**(3/2)", "max(k, 0)", "k**2"],
    "last": ["n", "2*n", "n**2", "floor(n/2)"],
    "middle": ["<whole>", "floor(sqrt(n))", "floor(n/3)"],
    "place": ["<whole>", "n", "floor(n/2)", "floor(sqrt(n))"],
    "bit": ["mod(n, 2)", "mod(n + 1, 2)", "ceil(mod(n, 3)/2)", "ceil(n/3) - floor(n/3)"],
}


def total(term, first, last, index="k"):
    return f"sum({term}, ({index}, {first}, {last}))"


def filled(rng, *kinds):
    return [fill(rng, f"<{kind}>", LEAVES) for kind in kinds]


def split(rng):
    term, middle, last = filled(rng, "of_k", "middle", "last")
    return total(term, 1, last), f"{total(term, 1, middle)} + {total(term, f'{middle} + 1', last)}"


def head(rng):
    term, last = filled(rng, "of_k", "last")
    first, cut = sorted(rng.sample(range(1, 5), 2))
    written_out = " + ".join(put(term, k=k) for k in range(first, cut))
    return f"{total(term, first, last)} - {total(term, cut, last)}", written_out


def shifted(rng):
    term, last, step = filled(rng, "of_k", "last", "whole")
    return total(term, 1, last), total(put(term, k=f"j - {step}"), f"1 + {step}", f"{last} + {step}", "j")


def named_n(rng):
    """Inside the sum, n is an index like any other: it is neither large nor positive."""
    (term,), reach = filled(rng, "of_any_sign"), rng.choice([3, 40, 1500, 2500])
    return f"n*{total(term, -reach, reach)}", f"n*{total(put(term, k='n'), -reach, reach, 'n')}"


def one_term(rng):
    term, place = filled(rng, "of_both", "place")
    return f"n*{total(term, place, place)}", f"n*{put(term, k=place)}"


def empty(rng):
    term, place = filled(rng, "of_both", "place")
    return f"1/n + {total(term, f'{place} + {rng.randint(1, 3)}', place)}", "1/n"


def one_term_or_empty(rng):
    term, place, bit = filled(rng, "of_both", "place", "bit")
    return total(term, f"{place} + {bit}", place), f"(1 - {bit})*{put(term, k=place)}"


def survey_spellings(name, usual, *spellings):
    def check(pair):
        return outcome(agree(*map(order, pair)))

    survey(name, usual, lambda rng: rng.choice(spellings)(rng), check, decided=0.3)


def test_a_sum_is_the_sum_of_its_parts():
    """Cutting a range in two changes nothing, and two sums with one upper end differ by their first terms."""
    survey_spellings("split sums", 20, split, head)


def test_the_index_is_only_a_name():
    """Renaming or shifting the index changes nothing."""
    survey_spellings("renamed index", 16, shifted, named_n)


def test_a_short_sum_is_its_term_or_zero():
    """A range of one index gives that term and an empty one gives 0, also when the two alternate."""
    survey_spellings("short sums", 16, one_term, empty, one_term_or_empty)


def check_root_range(drawn):
    term, power = drawn
    whole = order(total(term, f"ceil(n**(1/{power}))", f"floor(n**(1/{power}))"))
    parts = {f"n**{power}": order(put(term, k="n", n=f"n**{power}")), f"n**{power} + 1": order("0")}
    decided = [inherits(part, with_values(whole, n=n)) for n, part in parts.items()]
    return outcome(all(decided))


def test_a_range_that_is_almost_always_empty():
    """From ⌈x⌉ to ⌊x⌋ there is one index if x is whole and none if not. The growth must allow for both."""

    def draw(rng):
        terms = ["binomial(<whole>*n, k)", "binomial(n + <whole>, k)", "k**<whole>", "1/(k + n)", "2**k"]
        return fill(rng, rng.choice(terms), LEAVES), rng.choice([2, 3])

    survey("root ranges", 8, draw, check_root_range, decided=0.1)

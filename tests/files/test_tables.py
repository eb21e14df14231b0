from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import whyimitate
from symbolic.errors import InputError
from symbolic.model.bandit import Bandit
from whyimitate.files import text
from whyimitate.files.bandits import read_bandit
from whyimitate.files.networks import read_network
from whyimitate.files.numerals import read_numeral
from whyimitate.files.text import read_text

CLEAN = "arm,payoff,probability\nsûre,0.3,1\nlong shot,0,0.6\nlong shot,1,0.4\n"
BANDIT = Bandit(["0.3", "0:0.6, 1:0.4"])
SPELLINGS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("0.3", '"0,3"').replace("0.6", '"0,6"').replace("0.4", '"0,4"'),
    "tabs below a title": "My two arms\n" + CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   ").replace("long shot", '"long shot"'),
    "CR": CLEAN.replace("\n", "\r"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "titles": "Trial 4, second day\nsaved on a Monday,,\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "capitals": CLEAN.replace("arm,payoff,probability", "ARM,Payoff (EUR),Prob."),
    "stray spaces": CLEAN.replace(",", " , "),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "percentages and fractions": CLEAN.replace("0.6", "60 %").replace("0.4", "2/5").replace("0.3", "3E-01"),
    "header in a comment": "# " + CLEAN,
    "no header": CLEAN.partition("\n")[2],
    "index column": ",arm,payoff,p\n0,sûre,0.3,1\n1,long shot,0,0.6\n2,long shot,1,0.4",
    "note over two lines": 'payoff,note,arm,p\n.3,"a,\nb",sûre,1\n0,,long shot,.6\n1,,long shot,.4',
}


@pytest.mark.parametrize("spelling", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_gives_the_clean_result(saved, spelling):
    read = read_bandit(bandit=saved(spelling))
    assert (read.bandit, read.names) == (BANDIT, ("sûre", "long shot"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content", ["é", "x²·½ × y\n", "“a”,b\n", "Åsa\tÖrjan\n", "a,b\n" * 3000 + "é"], ids=len
)
def test_short_and_long_texts_are_decoded(saved, encoding, content):
    assert read_text(saved(content, encoding)) == content


def test_a_lone_unicode_minus_is_not_taken_for_windows_text(saved):
    assert read_text(saved("y−x")) == "y−x"


def test_files_that_cannot_serve_are_refused(saved, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="not a text file"):
        read_text(saved("PK\3\4\0\0"))
    with pytest.raises(InputError, match="cannot read"):
        read_text(tmp_path / "absent.csv")
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="larger than the limit"):
        read_text(saved(CLEAN))


@pytest.mark.parametrize(
    ("cell", "value"),
    [("1 234,5", "1234.5"), ("1,234.5", "1234.5"), ("1.234,5", "1234.5"), ("−,5", "-0.5"), ("0,125", "1/8")],
)
def test_numerals(cell, value):
    assert read_numeral(cell, "it", lambda _: None).value == Fraction(value)


@pytest.mark.parametrize(
    "cell", ["1 1/2", "1/2/2024", "(0.5)", "1/0", "1,234", "1e9999", "NaN", "1.2.3", "2-1"]
)
def test_doubtful_numerals_are_refused(cell):
    with pytest.raises(InputError):
        read_numeral(cell, "it", lambda _: None)


def test_the_rest_of_the_file_settles_a_doubtful_mark(saved):
    assert read_bandit(bandit=saved("1\t1,250\n2\t0,5")).bandit.means[0] == Fraction(5, 4)
    assert read_bandit(bandit=saved("1\t1,250\n2\t0.5")).bandit.means[0] == 1250


def test_observations_become_frequencies_in_the_order_of_their_numbers(saved):
    read = read_bandit(bandit=saved("arm,payoff\n10,0\n9,0.3\n10,1\n10.0,0\n10,1\n10,0\n"))
    assert read.bandit == BANDIT
    assert "arms are 9, 10" in read.reading


def test_rounded_probabilities_are_rescaled_and_the_reading_says_so(saved):
    read = read_bandit(bandit=saved("1,0,0.3333\n1,1,0.3333\n1,2,0.3333\n2,1,1"))
    assert read.bandit.means == (1, 1)
    assert "rescaled" in read.reading


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1,0,0.5\n1,1,0.4\n2,1,1", r"csv:1:1: the probabilities of arm 1 sum to 0\.9, not 1"),
        ("1,0,0.5001\n1,1,0.4994\n2,1,1", r"sum to 0\.9995"),
        ("1,0,1/2\n1,1,4999/10000\n2,1,1", r"sum to 0\.9999"),
        ("1,0,60\n1,1,40\n2,1,100", "25%"),
        ("1,0,1.5\n1,1,-0.5\n2,1,1", r"csv:2:5: arm 1 has the negative probability -0\.5"),
        ("arm,payoff\n1,0,3\n2,1", "csv:2:1: this row has 3 entries"),
        ("arm,payoff\n1,n/a\n2,1", "csv:2:3: the payoff must be a number, not 'n/a'"),
        ("arm,payoff,count\n1,0,3\n2,1,4", "may weight the rows"),
        ("arm,payoff\nA,0\na,1", "also spelled"),
        ("arm\tpayoff\n1\t1,250\n2\t1", "ambiguous"),
        ('arm,payoff\n"1,0\n2,1', "csv:2:1: a quotation mark"),
        ("arm,payoff\n1,0\n2,1\nTotal,1", "csv:4:1: this looks like a row of totals"),
        ("0,1\nA,0.3\nB,0.5", "pandas' header or an observation"),
        ("left,right\nup,down", "no row names the columns"),
        ("arm,payoff\n", "nothing below the header"),
        ("\n,,\n", "no rows"),
    ],
)
def test_what_cannot_be_read_in_one_way_is_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_bandit(bandit=saved(content))


PIECES = [*',;\t "#%{}\n\n\n012.-/', "arm", "payoff", "source", "target", "weight", "sqrt(", "{'weight': "]


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_text_gives_a_result_or_a_message(saved, pieces):
    path = saved("".join(pieces))
    for size in (lambda: len(read_bandit(bandit=path).bandit), lambda: len(read_network(path).nodes)):
        try:
            found = size()
        except InputError:
            continue
        assert found >= 2


def test_too_many_payoffs_are_refused_before_the_rest_is_read(saved):
    rows = "".join(f"{n % 2},{n}.125\n" for n in range(600))
    with pytest.raises(InputError, match="501 payoffs on 2 arms are past the limit"):
        read_bandit(bandit=saved(f"arm,payoff\n{rows}a,row,that,is,too,wide\n"))


def test_spellings_of_one_payoff_count_once_towards_the_limit(saved):
    rows = "".join(f"{arm},{n}{tail}\n" for arm in "ab" for n in range(250) for tail in ("", ".0"))
    assert read_bandit(bandit=saved(rows)).bandit.means == (Fraction(249, 2),) * 2


@pytest.mark.parametrize(
    ("content", "indices"),
    [
        (",state,reward,a,b\n0,a,1,0.5,0.5\n1,b,0,0.0,1.0\n", (1, 0)),
        (
            "state,reward,a,b,c\na,1,0.9,0.1,-2.7755575615628914e-17\nb,4,0,0,1\nc,0,0,0,1\n",
            (Fraction(8, 7), 4, 0),
        ),
    ],
)
def test_a_chain_as_pandas_saves_it(saved, content, indices):
    assert whyimitate.gittins_indices(saved(content), discount="1/2").indices == indices


def test_the_noise_of_floats_counts_as_zero_in_an_array_too():
    moves = [[0.9, 0.1, 1 - 0.9 - 0.1], [0, 0, 1], [0, 0, 1]]
    assert whyimitate.gittins_indices(moves, [1, 4, 0], "1/2").indices == (Fraction(8, 7), 4, 0)
    assert whyimitate.gittins_indices(np.array(moves), [1, 4, 0], 0.5).indices == pytest.approx([8 / 7, 4, 0])
    with pytest.raises(InputError, match="negative"):
        whyimitate.gittins_indices([[1, -1e-9], [0, 1]], [1, 0], "1/2")

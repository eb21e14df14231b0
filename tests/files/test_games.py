import pytest

from symbolic.dynamics.games import Game
from symbolic.errors import InputError
from whyimitate.files.games import read_game

PAYOFFS = [[0.5, "0:1/4, 2:3/4"], [3, 4]]


@pytest.mark.parametrize(
    ("content", "actions"),
    [
        ('0.5,"0:1/4, 2:3/4"\n3,4\n', ("12", "12")),
        ("My game\n;L;R\nU;0,5;0:1/4, 2:3/4\nD;3;4\n", ("UD", "LR")),
        ('L,R\nU,0.5,"0:1/4, 2:3/4"\nD,3,4\n', ("UD", "LR")),
        ("U\t50%\t0:1/4, 2:3/4\nD\t3\t4\n", ("UD", "12")),
        (',0,1\n0,0.5,"0:1/4, 2:3/4"\n1,3,4\n', ("01", "01")),
    ],
)
def test_payoff_tables_with_and_without_names(saved, content, actions):
    read = read_game(saved(content), PAYOFFS)
    assert read.game == Game.read(PAYOFFS, PAYOFFS)
    assert read.actions == tuple(map(tuple, actions))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1,2\n3,4,5\n", "csv:2:1: this row has 3 payoffs"),
        ("1,2,3\n4,5,6\n", "2 × 3 and 2 × 2"),
        ("action,1,2\n1,5,6\n2,7,8\n", "a header or a row"),
        ('1,"0:1/2, 1:1/4"\n3,4\n', "csv:1:4: the probabilities sum to 3/4"),
        (",R,L\nU,1,2\nD,3,4\n", "R, L where the other has L, R"),
    ],
)
def test_a_payoff_table_that_cannot_serve_is_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_game(saved(content), saved(",L,R\nU,1,2\nD,3,4\n", name="second.csv"))


def test_a_bad_first_payoff_is_not_taken_for_a_name(saved):
    path = saved("NaN,5,7\n3,4,5\n6,7,8\n")
    with pytest.raises(InputError, match="csv:1:1: the payoff must be a number"):
        read_game(path, path)


def test_numbered_actions_are_not_taken_for_payoffs(saved):
    path = saved("Action,left,right\n1,5,7\n2,4,6\n")
    assert read_game(path, path).actions == (("1", "2"), ("left", "right"))


DILEMMA = Game.read([[3, 0], [5, 1]], [[3, 5], [0, 1]])
UNEVEN = Game.read([[1, 0, 1], [0, 0.5, 2]], [[1, 3, 1], [2, 0, 0]])
BY_OUTCOMES = """NFG 1 R "a \\"small\\" {game}" { "Row" "Column" }
{ { "U" "D" } { "L" "M" "R" } } "a comment"
{ { "" 1, 1 } { "two" 0, 2 } { "" 0, 3 } { "" 1/2, 0 } { "" 2, 0 } }
1 2 3 4 1 5"""


@pytest.mark.parametrize(
    ("content", "game"),
    [
        (',C,D\nC,"3,3","0,5"\nD,"5,0","1,1"\n', DILEMMA),
        ("(3, 3),(0, 5)\n(5, 0),(1, 1)\n", DILEMMA),
        ("1, 1\t0, 3\t1, 1\n0, 2\t0.5, 0\t2, 0\n", UNEVEN),
        ('NFG 1 R "" { "1" "2" } { 2 3 }\n\n1 1 0 2 0 3 0.5 0 1 1 2 0\n', UNEVEN),
        (BY_OUTCOMES, UNEVEN),
        (
            'NFG 1 D "" { "" "" } { 2 2 } { { "" 1 2 } } 0 1 0 0',
            Game.read([[0, 0], [1, 0]], [[0, 0], [2, 0]]),
        ),
    ],
)
def test_one_file_can_hold_both_populations_payoffs(saved, content, game):
    path = saved(content)
    assert read_game(path).game == read_game(path, path).game == game


def test_cells_that_could_be_pairs_or_decimals(saved):
    path, other = saved("2,1;0,0\n0,0;1,2\n"), saved("1;0\n0;1\n", name="other.csv")
    with pytest.raises(InputError, match="pairs of payoffs or numbers with a decimal comma"):
        read_game(path, path)
    small = saved("0,5;0,25\n0,1;0,75\n", name="small.csv")
    assert read_game(small, small).game.sides[0] == Game.read([[0.5, 0.25], [0.1, 0.75]], PAYOFFS).sides[0]
    assert read_game(path).game == Game.read([[2, 0], [0, 1]], [[1, 0], [0, 2]])
    assert read_game(path, other).game == Game.read([[2.1, 0], [0, 1.2]], [[1, 0], [0, 1]])


@pytest.mark.parametrize(
    "content",
    [
        ",L,R,remark\nU,1,2,\nD,3,4,the best\n",
        ",action,L,R\n0,U,1,2\n1,D,3,4\n",
        '"L" "R"\n"U" 1 2\n"D" 3 4\n',
    ],
)
def test_remarks_and_an_index_are_no_payoffs(saved, content):
    read = read_game(saved(content), PAYOFFS)
    assert (read.game, read.actions) == (Game.read([[1, 2], [3, 4]], PAYOFFS), (("U", "D"), ("L", "R")))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1,2\n3,4\n", "csv:1:1: this is not a pair"),
        ('NFG 1 R "" { "a" "b" "c" } { 2 2 2 }', "3 players"),
        ('NFG 1 R "" { "a" "b" } { 2 2 }\n1 2 3', "csv:2:6: a payoff is missing"),
        ('NFG 1 R "" { "a" "b" } { 2 2 }\n1 2 3 4 5 6 7 8 9', "csv:2:17: expected the end"),
        ('NFG 1 R "" { "a" "b" } { 900 900 }', "past the limit"),
        (BY_OUTCOMES[:-1] + "6", "an outcome's number, at most 5"),
        ('EFG 2 R "" { "a" "b" }', "a strategic game"),
    ],
)
def test_a_file_that_is_not_a_whole_game_is_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_game(saved(content))


def test_a_column_of_formulas_is_not_taken_for_remarks(saved):
    read = read_game(saved(",L,R\nU,1,-sqrt(2)\nD,3,log(2)\n"), PAYOFFS)
    assert read.game == Game.read([[1, "-sqrt(2)"], [3, "log(2)"]], PAYOFFS)

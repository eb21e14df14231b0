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

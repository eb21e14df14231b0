import numpy as np
import pytest

from symbolic.gittins.products import add_product


def arrays(rows, columns, depth=5):
    """Parts of wider arrays, with whole entries so that every order of summing gives the same."""
    generator = np.random.default_rng(rows)
    shapes = (rows, columns), (depth, rows), (depth, columns)
    return [
        generator.integers(-9, 9, (height, width + 3)).astype(float)[:, :width] for height, width in shapes
    ]


@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (7, 3), (3, 7), (701, 650)])
@pytest.mark.parametrize("factor", [1, -1])
def test_the_product_is_added_in_place_and_nothing_beside_it_changes(rows, columns, factor):
    table, left, right = arrays(rows, columns)
    expected = table.base.copy()
    expected[:, :columns] += factor * left.T @ right
    add_product(table, left, right, factor)
    assert np.array_equal(table.base, expected)


@pytest.mark.parametrize(
    "spoil",
    [
        np.asfortranarray,
        np.float32,
        np.flipud,
        np.fliplr,
        lambda array: array[1:],
        lambda array: array[:, 1:],
    ],
)
@pytest.mark.parametrize("position", range(3))
def test_an_array_that_blas_would_misread_is_refused(spoil, position):
    given = arrays(4, 6)
    given[position] = spoil(given[position])
    with pytest.raises(ValueError, match=r"shapes|contiguous"):
        add_product(*given)

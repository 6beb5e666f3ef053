"""The methods, by their name on the command line."""

from .auto import Auto
from .lts import Lts
from .metasim import MetaSim
from .method import Method
from .random_search import RandomParameters, RandomSearch

METHODS: dict[str, type[Method]] = {
    "auto": Auto,
    "lts": Lts,
    "metasim": MetaSim,
    "random": RandomSearch,
    "random-parameters": RandomParameters,
}

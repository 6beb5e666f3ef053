"""The methods, by their name on the command line."""

from .auto import Auto
from .method import Method
from .random_search import RandomSearch

METHODS: dict[str, type[Method]] = {"auto": Auto, "random": RandomSearch}

"""The sidebar's classes, with panels from the top down."""

from . import grammar, review, work

CLASSES = (
    *(grammar.Tree, grammar.FileMenu, grammar.AddMenu, review.Parameters),
    *(grammar.Grammar, grammar.Rules, grammar.Set, grammar.Rule, work.Learn, review.Review, work.Generate, work.Sheet),
)

# The demo's target is not real: it was rendered from hidden.yaml, which only the report reads.
format: 1
grammar: grammar.yaml
real: target
truth: hidden.yaml
task: segment
budget: 2200
working_pixels: 27440

"""Learning a grammar: experiments, the shared loop, rewards, methods and the guard."""

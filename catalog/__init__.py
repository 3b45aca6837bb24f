"""The facts about cores, events and metrics, and the generator of their C tables."""

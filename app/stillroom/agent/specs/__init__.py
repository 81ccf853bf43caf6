"""The agents and skills that users write, and what a turn makes of them."""

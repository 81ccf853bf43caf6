"""The builder of chains."""

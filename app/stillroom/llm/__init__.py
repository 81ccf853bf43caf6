"""Chat models: finding, installing and running them."""

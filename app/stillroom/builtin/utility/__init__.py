"""Small tools that need neither the library nor the network."""

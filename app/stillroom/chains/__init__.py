"""Tools that users build: chains of actions."""

"""The window: the only Qt code. The UI thread touches widgets, and hands everything else to `tasks`."""

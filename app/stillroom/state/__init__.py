"""What a page or a turn holds while it is shown. Nothing here knows of Qt."""

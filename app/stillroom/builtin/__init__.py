"""The tools that come with Stillroom: thin definitions over the layers below."""

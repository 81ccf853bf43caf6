"""Messages in time: which of them a request means, which one has the last word, and timelines."""

"""`fit`: the race from labelled images to the best classifier that the time allows."""

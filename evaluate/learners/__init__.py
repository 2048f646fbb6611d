"""How a head is trained. Each learner is one file, and one row of `table.LEARNERS`."""
